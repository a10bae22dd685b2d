"""A course's students."""

from datetime import datetime

from sqlalchemy import JSON, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from lti_app.models.base import AUTOINCREMENT_TABLE_ARGS, Base, get_utc_now


class Student(Base):
    __tablename__ = "student"
    __table_args__ = (UniqueConstraint("course_id", "lms_id"), AUTOINCREMENT_TABLE_ARGS)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("course.id", ondelete="CASCADE"))
    lms_id: Mapped[str]
    name: Mapped[str]  # empty if the LMS sends none
    is_enrolled: Mapped[bool] = mapped_column(default=True)
    is_test_user: Mapped[bool] = mapped_column(default=False)  # the user behind Canvas's Student View
    # The time of the latest launch, or of the first roster that listed the student.
    seen_at: Mapped[datetime] = mapped_column(default=get_utc_now)


class QuizRoster(Base):
    """The students to whom Canvas has assigned a quiz. A quiz without a row is assigned to the whole course."""

    __tablename__ = "quiz_roster"

    quiz_id: Mapped[int] = mapped_column(ForeignKey("quiz.id", ondelete="CASCADE"), primary_key=True)
    student_ids: Mapped[list[int]] = mapped_column(JSON)
    read_at: Mapped[datetime]
