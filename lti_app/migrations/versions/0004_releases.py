"""Key releases, auto-submitted attempts, several reports on a question, and copies with expired dates."""

from datetime import datetime, timedelta

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_quiz = sa.table(
    "quiz",
    *map(sa.column, ("id", "course_id", "reference")),
    sa.column("rules", sa.JSON),
    sa.column("created_at", sa.DateTime),
)
_sitting = sa.table("sitting", *map(sa.column, ("id", "quiz_id", "extra_minutes")))
_attempt = sa.table(
    "attempt",
    *map(sa.column, ("id", "sitting_id")),
    sa.column("started_at", sa.DateTime),
    sa.column("submitted_at", sa.DateTime),
    sa.column("is_auto_submitted", sa.Boolean),
)


def upgrade() -> None:
    op.add_column("quiz", sa.Column("released_at", sa.DateTime))
    op.add_column("quiz", sa.Column("is_closed_by_release", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("sitting", sa.Column("extended_at", sa.DateTime))
    op.add_column("attempt", sa.Column("is_auto_submitted", sa.Boolean, nullable=False, server_default=sa.false()))
    _add_report_ids()
    quizzes = op.get_bind().execute(sa.select(_quiz)).all()
    closing_times = {
        quiz.id: datetime.fromisoformat(quiz.rules["closes_at"]) for quiz in quizzes if quiz.rules.get("closes_at")
    }
    _flag_auto_submitted_attempts(closing_times)
    _flag_expired_copies(closing_times)


def _add_report_ids() -> None:
    """SQLite cannot change a primary key, so the table is created again."""
    rows = op.get_bind().execute(sa.text("SELECT question_id, student_id, text FROM report")).mappings().all()
    op.drop_table("report")
    question_key = sa.ForeignKey("quiz_question.id", ondelete="CASCADE", name="fk_report_question_id")
    student_key = sa.ForeignKey("student.id", ondelete="CASCADE", name="fk_report_student_id")
    table = op.create_table(
        "report",
        sa.Column("id", sa.Integer),
        sa.Column("question_id", sa.Integer, question_key, nullable=False, index=True),
        sa.Column("student_id", sa.Integer, student_key, nullable=False, index=True),
        sa.Column("text", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_report"),
        sqlite_autoincrement=True,
    )
    op.bulk_insert(table, [dict(row) for row in rows])


def _flag_auto_submitted_attempts(closing_times: dict[int, datetime]) -> None:
    """Their `submitted_at` is exactly the student's closing time, or `started_at` if that is later."""
    query = sa.select(_attempt, _sitting.c.quiz_id, _sitting.c.extra_minutes).where(
        _attempt.c.sitting_id == _sitting.c.id
    )
    for attempt in op.get_bind().execute(query).all():
        if closes_at := closing_times.get(attempt.quiz_id):
            closes_at += timedelta(minutes=attempt.extra_minutes)
            if attempt.submitted_at == max(attempt.started_at, closes_at):
                op.execute(_attempt.update().where(_attempt.c.id == attempt.id).values(is_auto_submitted=True))


def _flag_expired_copies(closing_times: dict[int, datetime]) -> None:
    """Flag unconfirmed, undated copies of a quiz that had closed, except those that a student has started."""
    connection = op.get_bind()
    started_quiz_ids = sa.select(_sitting.c.quiz_id).where(_sitting.c.id == _attempt.c.sitting_id)
    for copy in connection.execute(sa.select(_quiz).where(_quiz.c.id.not_in(started_quiz_ids))).all():
        if not copy.rules.get("is_unconfirmed") or copy.rules.get("opens_at") or copy.rules.get("closes_at"):
            continue
        original_ids = connection.scalars(
            sa.select(_quiz.c.id).where(_quiz.c.reference == copy.reference, _quiz.c.course_id != copy.course_id)
        ).all()
        if any(closing_times[quiz_id] < copy.created_at for quiz_id in original_ids if quiz_id in closing_times):
            rules = copy.rules | {"has_expired_dates": True}
            op.execute(_quiz.update().where(_quiz.c.id == copy.id).values(rules=rules))
