"""Classifies an error of the grade services: its cause for the teacher, and how often to retry."""

from dataclasses import dataclass
from http import HTTPStatus

from generator.messages import Message
from lti_app.errors import ForeignUrlError, LmsError, LmsPageError
from lti_app.models import Platform

_MAX_TRANSIENT_TRY_COUNT = 2000  # about a week
_MAX_AMBIGUOUS_TRY_COUNT = 10  # about a quarter of an hour

_NOT_GRADABLE = Message("The LMS does not grade this person. They may be a teacher, or have left the course.")
_NOT_AUTHORIZED = Message("The LMS does not let Anaume send grades. Ask your admin to allow it.")
_CLOCK_SKEW = Message("The clocks of Anaume and the LMS disagree. Ask your admin to check both servers' clocks.")

_CAUSES_BY_STATUS: dict[int | None, str] = {
    HTTPStatus.UNAUTHORIZED: _NOT_AUTHORIZED,
    HTTPStatus.FORBIDDEN: _NOT_AUTHORIZED,
    HTTPStatus.NOT_FOUND: Message("The LMS no longer has this gradebook column, or the course has ended."),
    HTTPStatus.UNPROCESSABLE_ENTITY: Message(
        "The LMS takes no grade for this person now. "
        "Check that the course and the assignment are published, and that the grading period is open."
    ),
}
# Canvas answers 422 for all of these, and does not localise the message.
_CAUSES_BY_DETAIL = {
    "course has concluded": Message("The course has ended in the LMS. Reopen it there, and send the grade again."),
    "is not a student": _NOT_GRADABLE,
    "still unpublished": Message("The assignment is not published in the LMS. Publish it, and send the grade again."),
}


@dataclass(frozen=True)
class Failure:
    cause: str
    max_tries: int = 1
    is_outage: bool = False  # other requests to the LMS would fail too


def classify_failure(error: LmsError, platform: Platform) -> Failure:
    status = error.lms_status
    if isinstance(error, ForeignUrlError):
        return Failure(error.message)
    if _is_transient(error):
        return Failure(error.message, _MAX_TRANSIENT_TRY_COUNT, is_outage=status != HTTPStatus.INTERNAL_SERVER_ERROR)
    # Moodle's 409 and Canvas's 400 end by themselves once the rejected timestamp is within the accepted range.
    if status == HTTPStatus.CONFLICT or (status == HTTPStatus.BAD_REQUEST and "timestamp of" in error.detail):
        return Failure(_CLOCK_SKEW, _MAX_TRANSIENT_TRY_COUNT)
    if status == HTTPStatus.BAD_REQUEST:
        if platform.product_family == "moodle":
            return Failure(_NOT_GRADABLE)
        return Failure(
            error.message, _MAX_AMBIGUOUS_TRY_COUNT
        )  # Sakai answers 400 for transient and permanent errors alike
    cause = next((cause for text, cause in _CAUSES_BY_DETAIL.items() if text in error.detail), None)
    return Failure(cause or _CAUSES_BY_STATUS.get(status, error.message))


def is_scope_denied(error: LmsError) -> bool:
    """Return whether the token endpoint or the service rejected the requested scope."""
    is_unauthorized = error.lms_status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
    return "invalid_scope" in error.detail or (is_unauthorized and not _is_transient(error))


def _is_transient(error: LmsError) -> bool:
    status = error.lms_status or 0
    is_throttled = status == HTTPStatus.TOO_MANY_REQUESTS or "rate limit" in error.detail.lower()  # older Canvas: 403
    may_be_outage = isinstance(error, LmsPageError) and status in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
    return not 400 <= status < 500 or status == HTTPStatus.REQUEST_TIMEOUT or is_throttled or may_be_outage
