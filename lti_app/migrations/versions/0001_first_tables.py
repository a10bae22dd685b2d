"""Platforms, courses, banks, jobs and questions."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _id(table: str) -> tuple[sa.Column[int], sa.PrimaryKeyConstraint]:
    return sa.Column("id", sa.Integer), sa.PrimaryKeyConstraint("id", name=f"pk_{table}")


def _owner(table: str, owner: str, *, nullable: bool = False, index: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(f"{owner}.id", ondelete="CASCADE", name=f"fk_{table}_{owner}_id")
    return sa.Column(f"{owner}_id", sa.Integer, key, nullable=nullable, index=index)


def _columns(kind: sa.types.TypeEngine[Any], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _texts(*names: str) -> list[sa.Column[str]]:
    return _columns(sa.String(), *names)


def _create(table: str, *parts: sa.schema.SchemaItem) -> None:
    op.create_table(table, *_id(table), *parts, sqlite_autoincrement=True)


def upgrade() -> None:
    op.create_table(
        "platform",
        *_id("platform"),
        *_texts("issuer", "client_id", "auth_url", "token_url", "jwks_url"),
        sa.UniqueConstraint("issuer", "client_id", name="uq_platform_issuer"),
    )
    op.create_table(
        "deployment",
        *_id("deployment"),
        _owner("deployment", "platform"),
        *_texts("lms_id"),
        sa.UniqueConstraint("platform_id", "lms_id", name="uq_deployment_platform_id"),
    )
    op.create_table(
        "login",
        *_texts("state", "nonce"),
        _owner("login", "platform"),
        sa.Column("created_at", sa.DateTime, nullable=False, index=True),
        sa.PrimaryKeyConstraint("state", name="pk_login"),
    )
    _create_course_tables()
    _create_bank_tables()
    _create_question_tables()


def _create_course_tables() -> None:
    _create(
        "course",
        _owner("course", "deployment", nullable=True),
        *_texts("lms_id", "title"),
        *_columns(sa.JSON(), "recipe"),
        sa.UniqueConstraint("deployment_id", "lms_id", name="uq_course_deployment_id"),
    )
    op.create_table(
        "teaching",
        *_texts("teacher"),
        _owner("teaching", "course"),
        *_columns(sa.DateTime(), "until"),
        sa.PrimaryKeyConstraint("teacher", "course_id", name="pk_teaching"),
    )
    _create(
        "taught",
        _owner("taught", "course"),
        *_columns(sa.Boolean(), "is_kanji"),
        *_texts("spelling", "reading"),
        *_columns(sa.Integer(), "lesson"),
        sa.UniqueConstraint("course_id", "is_kanji", "spelling", "reading", name="uq_taught_course_id"),
    )


def _create_bank_tables() -> None:
    _create(
        "bank",
        _owner("bank", "course", index=True),
        *_texts("uid", "title"),
        *_columns(sa.DateTime(), "created_at"),
        sa.Column("deleted_at", sa.DateTime),
    )
    _create(
        "job",
        _owner("job", "bank", index=True),
        *_texts("error"),
        sa.Column("status", sa.String(16), nullable=False, index=True),
        sa.Column("line", sa.Integer),
        *_columns(sa.Integer(), "step_count", "next_step", "attempts"),
        *_columns(sa.DateTime(), "updated_at"),
        *_columns(sa.JSON(), "recipe", "options"),
        *_texts("text"),
    )
    _create("skipped_line", _owner("skipped_line", "bank", index=True), *_columns(sa.JSON(), "content", "recipe"))
    _create(
        "snapshot",
        _owner("snapshot", "bank", index=True),
        *_texts("format"),
        *_columns(sa.DateTime(), "created_at"),
        *_columns(sa.JSON(), "versions", "content"),
    )


def _create_question_tables() -> None:
    def reviewed() -> list[sa.Column[Any]]:
        """The content stands last, so that SQLite need not read it to reach another column."""
        return [
            sa.Column("verdict", sa.String(16), nullable=False),
            *_columns(sa.BigInteger(), "position"),
            sa.Column("rewrite", sa.JSON),
            sa.Column("failure", sa.JSON),
            *_columns(sa.JSON(), "recipe", "content"),
        ]

    _create(
        "question",
        _owner("question", "bank", index=True),
        *_columns(sa.Integer(), "revision", "attempts", "difficulty"),
        *_columns(sa.DateTime(), "changed_at"),
        *_texts("kind", "level", "sentence"),
        *_columns(sa.Boolean(), "is_doubtful"),
        sa.Column("is_waiting", sa.Boolean, nullable=False, index=True),
        *reviewed(),
    )
    _create("action", _owner("action", "bank", index=True), *_texts("teacher", "name"))
    op.create_table(
        "earlier_question",
        _owner("earlier_question", "action"),
        _owner("earlier_question", "question", index=True),
        *reviewed(),
        sa.PrimaryKeyConstraint("action_id", "question_id", name="pk_earlier_question"),
    )
    forgotten = sa.ForeignKey("action.id", ondelete="SET NULL", name="fk_correction_action_id")
    _create(
        "correction",
        _owner("correction", "course", index=True),
        sa.Column("action_id", sa.Integer, forgotten, index=True),
        *_columns(sa.JSON(), "content"),
    )
