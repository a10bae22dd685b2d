"""Removed lessons, which can be restored."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    course_key = sa.ForeignKey("course.id", ondelete="CASCADE", name="fk_lesson_removal_course_id")
    op.create_table(
        "lesson_removal",
        sa.Column("id", sa.Integer),
        sa.Column("course_id", sa.Integer, course_key, nullable=False, index=True),
        sa.Column("items", sa.JSON, nullable=False),
        sa.Column("removed_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_lesson_removal"),
        sqlite_autoincrement=True,
    )
