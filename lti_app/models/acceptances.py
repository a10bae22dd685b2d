"""The side effects of accepting a second answer in a quiz, stored so that they can be reverted."""

from sqlalchemy import Enum, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from generator.model import Question
from lti_app.models.base import AUTOINCREMENT_TABLE_ARGS, Base, DataclassJSON
from lti_app.models.questions import ReviewStatus, StoredQuestion


class Acceptance(Base):
    """Independent of the bank's undo history, which is truncated."""

    __tablename__ = "acceptance"
    __table_args__ = (UniqueConstraint("quiz_question_id", "option_index"), AUTOINCREMENT_TABLE_ARGS)

    id: Mapped[int] = mapped_column(primary_key=True)
    quiz_question_id: Mapped[int] = mapped_column(ForeignKey("quiz_question.id", ondelete="CASCADE"))
    option_index: Mapped[int]
    # None if the course already had the correction, or has deleted it since.
    correction_id: Mapped[int | None] = mapped_column(ForeignKey("correction.id", ondelete="SET NULL"), index=True)
    edits: Mapped[list[AcceptanceEdit]] = relationship(cascade="all, delete-orphan", passive_deletes=True)


class AcceptanceEdit(Base):
    """One bank question that an acceptance changed."""

    __tablename__ = "acceptance_edit"

    acceptance_id: Mapped[int] = mapped_column(ForeignKey("acceptance.id", ondelete="CASCADE"), primary_key=True)
    question_id: Mapped[int] = mapped_column(
        ForeignKey("question.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    old_verdict: Mapped[ReviewStatus] = mapped_column(Enum(ReviewStatus, native_enum=False, length=16))
    old_content: Mapped[Question] = mapped_column(DataclassJSON(Question))
    new_content: Mapped[Question] = mapped_column(DataclassJSON(Question))
    question: Mapped[StoredQuestion] = relationship()
