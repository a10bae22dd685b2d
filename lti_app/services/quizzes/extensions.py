"""Extra time and attempts for one student."""

from sqlalchemy.orm import Session

from generator.errors import InputError
from generator.messages import Message
from lti_app.models import Quiz, Student, get_utc_now
from lti_app.services.quizzes import deadlines
from lti_app.services.quizzes.roster import ensure_enrollment

MAX_EXTRA_MINUTES = 366 * 24 * 60
MAX_EXTRA_ATTEMPTS = 100


def grant_extension(
    database: Session, quiz: Quiz, student: Student, minutes: int, attempts: int, *, is_confirmed: bool = False
) -> None:
    if not 0 <= minutes <= MAX_EXTRA_MINUTES:
        raise InputError(
            Message(
                "The extra minutes are {minutes:,}; they must be from 0 to {limit:,} (one year).",
                minutes=minutes,
                limit=MAX_EXTRA_MINUTES,
            )
        )
    if not 0 <= attempts <= MAX_EXTRA_ATTEMPTS:
        raise InputError(
            Message(
                "The extra attempts are {attempts:,}; they must be from 0 to {limit}.",
                attempts=attempts,
                limit=MAX_EXTRA_ATTEMPTS,
            )
        )
    enrollment = ensure_enrollment(database, quiz, student.id)
    with deadlines.require_confirmation(database, quiz, is_confirmed=is_confirmed):
        enrollment.extra_minutes = minutes
        enrollment.extra_attempts = attempts
        enrollment.extended_at = get_utc_now()
