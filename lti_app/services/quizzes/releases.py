"""A teacher's release of a quiz's keys before the last closing time."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from generator.messages import Message
from lti_app.errors import ConflictError
from lti_app.models import Quiz, get_utc_now
from lti_app.services.quizzes import attempts, deadlines, item_analysis


@dataclass(frozen=True, kw_only=True)
class StudentCounts:
    unfinished: int  # who can start or continue an attempt
    in_progress: int  # of those, with an open attempt
    key_viewers: int


def count_students(database: Session, quiz: Quiz) -> StudentCounts:
    rows = [row for row in item_analysis.list_student_results(database, quiz) if not row.is_teacher]
    enrollments = [row.enrollment for row in rows if row.enrollment]
    active_enrollments = [enrollment for enrollment in enrollments if enrollment.can_continue]
    unlaunched_count = 0 if quiz.is_closed else len(rows) - len(enrollments)
    return StudentCounts(
        unfinished=len(active_enrollments) + unlaunched_count,
        in_progress=sum(1 for enrollment in active_enrollments if enrollment.open_attempt),
        key_viewers=sum(1 for enrollment in enrollments if enrollment.shows_feedback),
    )


def release_keys(database: Session, quiz: Quiz, *, keep_open: bool) -> None:
    """Show the keys. Unless `keep_open`, also close the quiz for every student and submit the open attempts.

    Do nothing if the keys are already released.
    """
    with deadlines.require_confirmation(database, quiz, is_confirmed=True):
        if not quiz.rules.defers_keys:
            raise ConflictError(Message("To release the keys, first save the settings with “At the end”."))
        if quiz.can_release:
            quiz.released_at = get_utc_now()
            quiz.is_closed_by_release = not keep_open
    attempts.submit_overdue(database, quiz)


def revoke_release(database: Session, quiz: Quiz) -> None:
    """Restore the closing time in the quiz's settings, and reopen the attempts that the release submitted."""
    with deadlines.require_confirmation(database, quiz, is_confirmed=True):
        quiz.clear_release()
