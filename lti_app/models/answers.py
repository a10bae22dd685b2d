"""The options that students have chosen."""

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from lti_app.models.base import Base


class Answer(Base):
    __tablename__ = "answer"

    attempt_id: Mapped[int] = mapped_column(ForeignKey("attempt.id", ondelete="CASCADE"), primary_key=True)
    question_id: Mapped[int] = mapped_column(
        ForeignKey("quiz_question.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    option: Mapped[int]  # index in the question's stored options, not in the displayed order
    chosen_at_ms: Mapped[int] = mapped_column(BigInteger, server_default="0")  # Unix time; 0 if not recorded
