"""Exceptions with user-facing messages, each of which states the cause and the remedy."""

from generator.model import Suggestion


class AnaumeError(Exception):
    @property
    def message(self) -> str:
        """The `Message` that the error was raised with. `str(error)` is only its English text."""
        return self.args[0] if self.args and isinstance(self.args[0], str) else str(self)


class InputError(AnaumeError):
    """The input text or the options are invalid, so nothing can be generated."""


class ResourceError(AnaumeError):
    """The language model or the compiled data cannot be built or opened."""


class NoQuestionError(AnaumeError):
    """No question can be generated for one sentence. The other sentences are not affected."""

    def __init__(self, code: str, message: str, offers: tuple[Suggestion, ...] = ()) -> None:
        super().__init__(message)
        self.code = code
        self.offers = offers
