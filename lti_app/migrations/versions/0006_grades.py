"""What the LMS has received of each grade, and the side effects of accepted answers."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def _create_reference(table: str, name: str, target: str, on_delete: str, *, index: bool) -> sa.Column[int]:
    key = sa.ForeignKey(f"{target}.id", ondelete=on_delete, name=f"fk_{table}_{name}")
    return sa.Column(name, sa.Integer, key, nullable=on_delete == "SET NULL", index=index)


def upgrade() -> None:
    for name in ("delivered_ratio", "posted_ratio", "override_ratio"):
        op.add_column("grade", sa.Column(name, sa.Double))
    op.add_column("grade", sa.Column("delivered_submitted_at", sa.DateTime))
    op.add_column("grade", sa.Column("is_overwrite_approved", sa.Boolean, nullable=False, server_default=sa.false()))
    op.execute("UPDATE grade SET delivered_submitted_at = submitted_at WHERE was_delivered")
    op.execute("UPDATE grade SET delivered_ratio = CAST(score AS DOUBLE PRECISION) / maximum WHERE delivery = 'SENT'")

    op.create_table(
        "acceptance",
        sa.Column("id", sa.Integer),
        _create_reference("acceptance", "quiz_question_id", "quiz_question", "CASCADE", index=False),
        sa.Column("option_index", sa.Integer, nullable=False),
        _create_reference("acceptance", "correction_id", "correction", "SET NULL", index=True),
        sa.PrimaryKeyConstraint("id", name="pk_acceptance"),
        sa.UniqueConstraint("quiz_question_id", "option_index", name="uq_acceptance_quiz_question_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "acceptance_edit",
        _create_reference("acceptance_edit", "acceptance_id", "acceptance", "CASCADE", index=False),
        _create_reference("acceptance_edit", "question_id", "question", "CASCADE", index=True),
        sa.Column("old_verdict", sa.String(16), nullable=False),
        sa.Column("old_content", sa.JSON, nullable=False),
        sa.Column("new_content", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("acceptance_id", "question_id", name="pk_acceptance_edit"),
    )
