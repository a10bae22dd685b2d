"""Errors of the application. Those that a page can show are raised with a `Message`; `web/errors.py` renders them."""

from http import HTTPStatus

from generator.errors import AnaumeError
from generator.messages import Message


class SettingsError(AnaumeError):
    pass


class DatabaseError(AnaumeError):
    """The database is unreachable, locked, full or corrupt. Committed transactions are not affected."""


class RequestError(AnaumeError):
    status = HTTPStatus.BAD_REQUEST
    title = Message("That did not work")


def get_http_status(error: Exception) -> HTTPStatus:
    return error.status if isinstance(error, RequestError) else HTTPStatus.UNPROCESSABLE_ENTITY


class LaunchError(RequestError):
    title = Message("Anaume could not be opened")


class NotSignedInError(RequestError):
    status = HTTPStatus.UNAUTHORIZED
    title = Message("You are not signed in")


class NotATeacherError(RequestError):
    status = HTTPStatus.FORBIDDEN
    title = Message("This page is for teachers")


class NotFoundError(RequestError):
    status = HTTPStatus.NOT_FOUND
    title = Message("Not found")


class ConflictError(RequestError):
    status = HTTPStatus.CONFLICT


class RateLimitError(RequestError):
    status = HTTPStatus.TOO_MANY_REQUESTS
    title = Message("That is too much at once")


class UnknownPlatformError(LaunchError):
    pass


class QuizAccessError(LaunchError):
    status = HTTPStatus.FORBIDDEN


class RegistrationError(RequestError):
    title = Message("Anaume could not be registered")


class NotInvitedError(RegistrationError):
    status = HTTPStatus.FORBIDDEN


class LmsError(AnaumeError):
    """A request to an LMS failed."""

    def __init__(self, message: str, lms_status: int | None = None, detail: str = "") -> None:
        super().__init__(message)
        self.lms_status = lms_status
        self.detail = detail.replace("\0", "")  # an excerpt of the response body


class LmsPageError(LmsError):
    """The response was an HTML page, so it may have come from a proxy while the LMS is down."""


class ForeignUrlError(LmsError):
    """A service URL is invalid, or its origin is not in the platform's registration."""
