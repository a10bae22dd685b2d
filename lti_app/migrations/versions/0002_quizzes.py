"""Dynamic registration, quizzes, students and grades."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _link(table: str, name: str, target: str, on_delete: str = "CASCADE", *, index: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(f"{target}.id", ondelete=on_delete, name=f"fk_{table}_{name}")
    return sa.Column(name, sa.Integer, key, nullable=on_delete != "CASCADE", index=index)


def _columns(kind: type[sa.types.TypeEngine[Any]], *names: str, nullable: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=nullable) for name in names]


def _keyed(table: str, key: list[str], *parts: sa.schema.SchemaItem) -> None:
    op.create_table(
        table, *parts, sa.PrimaryKeyConstraint(*key, name=f"pk_{table}"), sqlite_autoincrement=key == ["id"]
    )


def _numbered(table: str, unique: list[str], *parts: sa.schema.SchemaItem) -> None:
    constraints = [sa.UniqueConstraint(*unique, name=f"uq_{table}_{unique[0]}")] if unique else []
    _keyed(table, ["id"], sa.Column("id", sa.Integer), *parts, *constraints)


def upgrade() -> None:
    op.add_column("platform", sa.Column("lms_urls", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("platform", sa.Column("any_deployment", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("login", sa.Column("proof", sa.String, nullable=False, server_default=""))
    op.add_column("login", sa.Column("parameters", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("course", sa.Column("roster_url", sa.String))
    op.add_column("course", sa.Column("roster_read_at", sa.DateTime))
    op.add_column("course", sa.Column("roster_trouble", sa.String, nullable=False, server_default=""))
    _keyed("invitation", ["digest"], *_columns(sa.String, "digest"), *_columns(sa.DateTime, "until"))
    _numbered(
        "picker",
        [],
        _link("picker", "course_id", "course", index=True),
        *_columns(sa.String, "teacher"),
        *_columns(sa.JSON, "settings"),
        *_columns(sa.DateTime, "created_at"),
    )
    _create_quiz_tables()
    _create_student_tables()


def _create_quiz_tables() -> None:
    _numbered(
        "quiz",
        ["reference", "course_id", "link_id"],
        _link("quiz", "course_id", "course", index=True),
        *_columns(sa.String, "reference", "title"),
        *_columns(sa.String, "link_id", "line_item_url", nullable=True),
        *_columns(sa.Boolean, "are_grades_paused"),
        *_columns(sa.JSON, "rules"),
        *_columns(sa.DateTime, "created_at"),
    )
    _numbered(
        "quiz_question",
        [],
        _link("quiz_question", "quiz_id", "quiz", index=True),
        _link("quiz_question", "source_id", "question", "SET NULL", index=True),
        *_columns(sa.Integer, "position"),
        *_columns(sa.Boolean, "is_dropped"),
        *_columns(sa.JSON, "content"),
    )


def _create_student_tables() -> None:
    _numbered(
        "student",
        ["course_id", "lms_id"],
        _link("student", "course_id", "course"),
        *_columns(sa.String, "lms_id", "name"),
        *_columns(sa.Boolean, "is_enrolled"),
        *_columns(sa.DateTime, "seen_at"),
    )
    _numbered(
        "sitting",
        ["quiz_id", "student_id"],
        _link("sitting", "quiz_id", "quiz"),
        _link("sitting", "student_id", "student", index=True),
        *_columns(sa.String, "seed"),
        *_columns(sa.Integer, "extra_minutes", "extra_attempts"),
    )
    _numbered(
        "attempt",
        ["sitting_id", "number"],
        _link("attempt", "sitting_id", "sitting"),
        *_columns(sa.Integer, "number", "score"),
        *_columns(sa.DateTime, "started_at"),
        sa.Column("submitted_at", sa.DateTime, index=True),
    )
    _keyed(
        "answer",
        ["attempt_id", "question_id"],
        _link("answer", "attempt_id", "attempt"),
        _link("answer", "question_id", "quiz_question", index=True),
        *_columns(sa.Integer, "option"),
    )
    _keyed(
        "report",
        ["question_id", "student_id"],
        _link("report", "question_id", "quiz_question"),
        _link("report", "student_id", "student", index=True),
        *_columns(sa.String, "text"),
    )
    _keyed(
        "grade",
        ["sitting_id"],
        _link("grade", "sitting_id", "sitting"),
        sa.Column("delivery", sa.String(16), nullable=False, index=True),
        *_columns(sa.Integer, "score", "maximum", "tries"),
        *_columns(sa.DateTime, "submitted_at", "next_try_at"),
        *_columns(sa.Boolean, "was_delivered"),
        *_columns(sa.String, "cause", "lms_said"),
    )
