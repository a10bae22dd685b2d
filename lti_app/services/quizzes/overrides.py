"""Manual overrides in Canvas's gradebook. Canvas lets any posted score overwrite one, so the result is read first."""

import math
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from generator.messages import Message
from lti_app.errors import LmsError
from lti_app.lti import scores
from lti_app.lti.score_failures import is_scope_denied
from lti_app.lti.service_client import ServiceClient
from lti_app.models import Grade, PassbackStatus, Quiz, QuizEnrollment

_RATIO_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Post:
    """The grade can be posted."""

    own_ratio: float | None = None  # the current result, if it came from Anaume
    keep_existing: bool = False


@dataclass(frozen=True)
class Skip:
    """The grade is not posted, and gets this delivery state."""

    delivery: PassbackStatus
    override_ratio: float | None = None
    cause: str = ""


def check_override(database: Session, client: ServiceClient, line_item_url: str, grade: Grade) -> Post | Skip:
    """Read the student's result from Canvas, and return whether to post `grade` or to skip it."""
    history = _get_column_history(database, grade)
    try:
        result = scores.read_result(client, line_item_url, grade.sitting.student.lms_id)
    except LmsError as error:
        if not is_scope_denied(error):
            raise
        return _resolve_without_result(grade, history)
    if result is None or (result.ratio is None and not any(row.was_delivered for row in history)):
        return Post()
    if any(_is_same_ratio(result.ratio, ratio) for ratio in _get_own_ratios(history)):
        return Post(own_ratio=result.ratio)
    return _resolve_with_override(grade, result.ratio)


def _resolve_with_override(grade: Grade, override_ratio: float | None) -> Post | Skip:
    """Return the decision for a manual override. `override_ratio` is None if a teacher has removed the score."""
    if grade.is_overwrite_approved and override_ratio == grade.override_ratio:
        return Post()
    if _is_same_ratio(override_ratio, grade.ratio):
        return Skip(PassbackStatus.SENT)  # a post would make the override indistinguishable from Anaume's own score
    if _is_already_delivered(grade):
        return Skip(PassbackStatus.OVERRIDDEN, override_ratio)
    if override_ratio is None:
        return Skip(PassbackStatus.HELD, cause=Message("The mark was removed in Canvas, or the student was excused."))
    percent = f"{round(100 * override_ratio, 2):g}"
    return Skip(
        PassbackStatus.HELD, override_ratio, Message("Canvas has a different mark: {percent}%.", percent=percent)
    )


def _resolve_without_result(grade: Grade, history: list[Grade]) -> Post | Skip:
    """Return the decision from `history` alone, for a tool that lacks the scope to read results."""
    if grade.is_overwrite_approved:
        return Post()
    has_other_ratio = any(not _is_same_ratio(ratio, grade.ratio) for ratio in _get_own_ratios(history))
    if not has_other_ratio and not any(row.was_delivered for row in history):
        return Post(keep_existing=True)
    if not has_other_ratio and _is_already_delivered(grade):
        return Skip(PassbackStatus.SENT)
    return Skip(
        PassbackStatus.HELD,
        cause=Message(
            "Anaume cannot see whether this mark was changed in Canvas. Ask your admin to let it view submission data."
        ),
    )


def _get_column_history(database: Session, grade: Grade) -> list[Grade]:
    """Return `grade`, and the student's grades from quizzes that the same LMS activity launched earlier."""
    enrollment = grade.sitting
    query = select(Grade).join(QuizEnrollment).join(Quiz)
    return list(
        database.scalars(
            query.where(QuizEnrollment.student_id == enrollment.student_id, Quiz.link_id == enrollment.quiz.link_id)
        )
    )


def _get_own_ratios(history: list[Grade]) -> list[float]:
    """Return the score ratios that the LMS may have received from Anaume."""
    return [ratio for row in history for ratio in (row.delivered_ratio, row.posted_ratio) if ratio is not None]


def _is_already_delivered(grade: Grade) -> bool:
    return _is_same_ratio(grade.delivered_ratio, grade.ratio) and grade.delivered_submitted_at == grade.submitted_at


def _is_same_ratio(first: float | None, second: float) -> bool:
    return first is not None and math.isclose(first, second, abs_tol=_RATIO_TOLERANCE)
