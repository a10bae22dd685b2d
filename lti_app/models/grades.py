"""Grades that are queued for, or were sent to, the LMS."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Enum, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from lti_app.models.attempts import QuizEnrollment
from lti_app.models.base import Base, MessageText, get_utc_now


class PassbackStatus(StrEnum):
    WAITING = "waiting"
    SENT = "sent"
    REFUSED = "refused"
    HELD = "held"  # it may overwrite a manual override in the LMS, so a teacher must decide
    OVERRIDDEN = "overridden"  # the manual override stays
    WITHDRAWN = "withdrawn"  # its attempt was reopened


class Grade(Base):
    """The outbox: the score that the LMS should have for an enrollment, and whether it has it.

    A ratio is a score divided by its maximum. Ratios are compared because the LMS scales scores to its own maximum.
    """

    __tablename__ = "grade"

    sitting_id: Mapped[int] = mapped_column(ForeignKey("sitting.id", ondelete="CASCADE"), primary_key=True)
    score: Mapped[int]
    maximum: Mapped[int]
    submitted_at: Mapped[datetime]  # of the graded attempt
    delivery: Mapped[PassbackStatus] = mapped_column(Enum(PassbackStatus, native_enum=False, length=16), index=True)
    was_delivered: Mapped[bool] = mapped_column(default=False)  # this score or an earlier one
    delivered_ratio: Mapped[float | None]  # of the last post that the LMS is known to have stored
    delivered_submitted_at: Mapped[datetime | None]  # of the last acknowledged post
    posted_ratio: Mapped[float | None]  # committed before each post to Canvas, whose response may be lost
    override_ratio: Mapped[float | None]  # read from the LMS when the grade was held
    is_overwrite_approved: Mapped[bool] = mapped_column(default=False)  # only for `override_ratio`
    retry_count: Mapped[int] = mapped_column("tries", default=0)
    next_try_at: Mapped[datetime] = mapped_column(default=get_utc_now)
    cause: Mapped[str] = mapped_column(MessageText, default="")
    lms_response: Mapped[str] = mapped_column("lms_said", default="")
    sitting: Mapped[QuizEnrollment] = relationship(back_populates="grade")

    @property
    def ratio(self) -> float:
        return self.score / self.maximum

    @property
    def is_stuck(self) -> bool:
        return bool(self.cause) and self.delivery is not PassbackStatus.HELD

    @property
    def version(self) -> str:
        """A token that binds a teacher's decision to the score and the override that the page showed."""
        return f"{self.sitting_id}:{self.score}:{self.maximum}:{self.override_ratio}"
