"""Changes to who can take a quiz and until when: their confirmation, and the attempts that they reopen."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy.orm import Session

from generator.messages import Message
from lti_app.errors import ConflictError
from lti_app.models import Quiz, QuizEnrollment
from lti_app.services.quizzes import grade_passback, scoring


@dataclass(frozen=True, kw_only=True)
class ChangeImpact:
    closes_quiz: bool
    submitted_attempt_count: int  # open attempts whose closing time moves into the past
    reveals_keys: bool
    reopened_attempt_count: int
    key_viewer_count: int  # students who could see the keys, if the change gives anyone more time or attempts
    grants_access: bool  # whether someone who could not take the quiz now can
    hides_keys: bool

    @property
    def needs_confirmation(self) -> bool:
        return self.closes_quiz or self.submitted_attempt_count > 0 or self.reveals_keys or self.key_viewer_count > 0


class UnconfirmedChangeError(ConflictError):
    """The change was rolled back. Repeat it with `is_confirmed=True` to apply it."""

    def __init__(self, quiz: Quiz, impact: ChangeImpact) -> None:
        super().__init__(Message("Nothing is saved yet."))
        self.quiz = quiz
        self.impact = impact


@dataclass(frozen=True, kw_only=True)
class _AccessState:
    is_closed: bool
    is_past_last_closing: bool
    are_keys_released: bool
    active_enrollment_ids: set[int]  # that can start or continue an attempt
    key_viewer_count: int


@contextmanager
def require_confirmation(database: Session, quiz: Quiz, *, is_confirmed: bool) -> Iterator[None]:
    """Lock `quiz`, let the body change it or its enrollments, reopen auto-submitted attempts, and commit.

    Raises `UnconfirmedChangeError` if the `ChangeImpact` needs confirmation and `is_confirmed` is false.
    """
    scoring.lock_quiz(database, quiz)
    before = _get_access_state(quiz, scoring.list_enrollments(database, quiz))
    yield
    database.flush()
    database.expire(quiz, ["extended_sittings"])
    enrollments = scoring.list_enrollments(database, quiz)
    reopened_attempt_count = _reopen_attempts(enrollments)
    impact = _measure_impact(quiz, enrollments, before, reopened_attempt_count)
    if impact.needs_confirmation and not is_confirmed:
        database.rollback()
        raise UnconfirmedChangeError(quiz, impact)
    database.commit()


def _get_access_state(quiz: Quiz, enrollments: Sequence[QuizEnrollment]) -> _AccessState:
    return _AccessState(
        is_closed=quiz.is_closed,
        is_past_last_closing=quiz.is_past_last_closing,
        are_keys_released=quiz.are_keys_released,
        active_enrollment_ids={enrollment.id for enrollment in enrollments if enrollment.can_continue},
        key_viewer_count=sum(1 for enrollment in enrollments if enrollment.shows_feedback),
    )


def _measure_impact(
    quiz: Quiz, enrollments: Sequence[QuizEnrollment], before: _AccessState, reopened_attempt_count: int
) -> ChangeImpact:
    after = _get_access_state(quiz, enrollments)
    deactivated_ids = before.active_enrollment_ids - after.active_enrollment_ids
    interrupted = [
        enrollment for enrollment in enrollments if enrollment.id in deactivated_ids and enrollment.open_attempt
    ]
    passes_last_closing = after.is_past_last_closing and not before.is_past_last_closing
    reveals_to_class = passes_last_closing and after.are_keys_released and not before.are_keys_released
    reveals_to_interrupted = any(
        after.are_keys_released or enrollment.shows_keys_after_each_attempt for enrollment in interrupted
    )
    reopens_quiz = before.is_closed and not after.is_closed
    grants_access = reopens_quiz or bool(after.active_enrollment_ids - before.active_enrollment_ids)
    postpones_keys = before.is_past_last_closing and not after.is_past_last_closing and not after.are_keys_released
    # With keys after each attempt, a new attempt after the keys is intended, but editing the same attempt is not.
    affects_key_viewers = reopened_attempt_count > 0 or (before.are_keys_released and (grants_access or postpones_keys))
    return ChangeImpact(
        closes_quiz=after.is_closed and not before.is_closed,
        submitted_attempt_count=len(interrupted),
        reveals_keys=reveals_to_class or reveals_to_interrupted,
        reopened_attempt_count=reopened_attempt_count,
        key_viewer_count=before.key_viewer_count if affects_key_viewers else 0,
        grants_access=grants_access,
        hides_keys=before.are_keys_released and not after.are_keys_released and quiz.rules.feedback != "each",
    )


def _reopen_attempts(enrollments: Sequence[QuizEnrollment]) -> int:
    """Reopen each auto-submitted attempt whose closing time is no longer past, and return their count.

    Until such an attempt is submitted again, the student's earlier attempts determine the grade.
    """
    reopened_count = 0
    for enrollment in enrollments:
        if (attempt := enrollment.auto_submitted_attempt) and not enrollment.is_closed:
            attempt.submitted_at = None
            attempt.is_auto_submitted = False
            attempt.score = 0
            grade_passback.enqueue_grade(enrollment)
            reopened_count += 1
    return reopened_count
