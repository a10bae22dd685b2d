"""Connecting to the database and migrating it to the schema of this release."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import IO, Any

import msgspec
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Engine, StaticPool, create_engine, event, exc, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.orm import Session, sessionmaker

from lti_app.errors import DatabaseError, SettingsError
from lti_app.models import Base
from lti_app.settings import Settings

SessionFactory = sessionmaker[Session]

SQLITE_FILE = "anaume.sqlite"
LOCK_TIMEOUT_MS = 10_000


def open_database(settings: Settings, *, require_current_schema: bool = False) -> SessionFactory:
    """Return a session factory for the database in `settings`, after creating or migrating it.

    With `require_current_schema`, raise `SettingsError` instead if it is missing or has another schema revision.
    """
    if require_current_schema:
        _check_schema_revision(settings)
    engine = _create_configured_engine(settings)
    with FileLock(settings.create_private_file("migrations.lock")):
        migrate(engine)
    return sessionmaker(engine, expire_on_commit=False)


@contextmanager
def open_anonymous_database(directory: Path) -> Iterator[tuple[Engine, IO[bytes]]]:
    """Yield an empty SQLite database and its file, which is unlinked from `directory` and ends with this process."""
    with (
        tempfile.NamedTemporaryFile(dir=directory, prefix=".anaume-", delete=False) as file,
        closing(sqlite3.connect(file.name)) as connection,
    ):
        Path(file.name).unlink()
        connection.execute("PRAGMA journal_mode = MEMORY")  # a journal on disk would be a named file
        connection.execute("PRAGMA foreign_keys = ON")
        engine = _create_engine(URL.create("sqlite"), creator=lambda: connection, poolclass=StaticPool)
        try:
            yield engine, file
        finally:
            engine.dispose()


def migrate(engine: Engine) -> None:
    config = _create_migration_config()
    with engine.begin() as connection:
        # Python's SQLite driver starts no transaction for DDL. PostgreSQL may be opened from several machines at once.
        connection.exec_driver_sql("BEGIN" if engine.name == "sqlite" else "SELECT pg_advisory_xact_lock(1)")
        config.attributes["connection"] = connection
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise SettingsError(f"The database is from a later release ({error}). Upgrade Anaume.") from error


def get_schema_revision(settings: Settings) -> str | None:
    """Return the Alembic revision of the database, or None if it does not exist or has no schema."""
    if not (settings.database_url or (settings.home / SQLITE_FILE).exists()):
        return None
    engine = _create_configured_engine(settings)
    with engine.connect() as connection:
        revision = MigrationContext.configure(connection).get_current_revision()
    engine.dispose()
    return revision


def is_sqlite(database: Session) -> bool:
    return database.get_bind().dialect.name == "sqlite"


def insert_into(database: Session, table: type[Base]) -> postgresql.Insert | sqlite.Insert:
    """Return an INSERT for `table` in the dialect of `database`, which supports ON CONFLICT clauses."""
    return sqlite.insert(table) if is_sqlite(database) else postgresql.insert(table)


def upsert_into(database: Session, table: type[Base]) -> postgresql.Insert | sqlite.Insert:
    """Return an INSERT for `table` that updates an existing row with the same primary key."""
    return _build_upsert(is_sqlite(database), table)


@cache
def _build_upsert(uses_sqlite: bool, table: type[Base]) -> postgresql.Insert | sqlite.Insert:
    statement = sqlite.insert(table) if uses_sqlite else postgresql.insert(table)
    updated_columns = {
        column.name: statement.excluded[column.name] for column in statement.table.columns if not column.primary_key
    }
    return statement.on_conflict_do_update(index_elements=statement.table.primary_key, set_=updated_columns)


def _check_schema_revision(settings: Settings) -> None:
    revision = get_schema_revision(settings)
    if revision is None:
        raise SettingsError(f"There is no database for {settings.home}. Check ANAUME_HOME and ANAUME_DATABASE_URL.")
    if revision != ScriptDirectory.from_config(_create_migration_config()).get_current_head():
        raise SettingsError(
            "The database is of another release. Back it up with that one; `anaume serve` then migrates it."
        )


def _create_configured_engine(settings: Settings) -> Engine:
    url = _build_url(settings)
    # Without these timeouts, an unreachable server would block every thread for about 15 minutes.
    server_options = {
        "connect_timeout": 5,
        "tcp_user_timeout": 10_000,
        "keepalives_idle": 5,
        "options": f"-c lock_timeout={LOCK_TIMEOUT_MS}",
    }
    engine = _create_engine(
        url,
        pool_pre_ping=url.drivername != "sqlite",
        pool_size=10,
        connect_args={}
        if url.drivername == "sqlite"
        else {name: value for name, value in server_options.items() if name not in url.query},
    )
    if engine.name == "sqlite":
        event.listen(engine, "connect", _configure_sqlite)
    return engine


def _create_engine(url: URL, **options: Any) -> Engine:
    engine = create_engine(
        url,
        hide_parameters=True,  # keeps teachers' texts out of the logs
        json_serializer=lambda value: msgspec.json.encode(value).decode(),
        json_deserializer=msgspec.json.decode,
        **options,
    )
    event.listen(engine, "handle_error", _translate_error)
    return engine


def _create_migration_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def _build_url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.create_private_file(SQLITE_FILE)))
    try:
        url = make_url(settings.database_url)
        drivers = {"sqlite": "sqlite", "postgres": "postgresql+psycopg", "postgresql": "postgresql+psycopg"}
        return url.set(drivername=drivers[url.get_backend_name()])
    except exc.ArgumentError, KeyError, ValueError:  # their messages may contain the password
        raise SettingsError("ANAUME_DATABASE_URL must read like postgresql://user:password@host/name.") from None


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute(f"PRAGMA busy_timeout = {LOCK_TIMEOUT_MS}")
    connection.execute("PRAGMA journal_mode = WAL")  # requests can read while a worker writes
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")  # deleted content is overwritten


def _translate_error(context: ExceptionContext) -> None:
    """Raise `DatabaseError` for a connection, lock or storage failure. An error in a query propagates unchanged."""
    error = context.sqlalchemy_exception
    is_operational = isinstance(error, exc.OperationalError | exc.InterfaceError) or type(error) is exc.DatabaseError
    if is_operational and not context.is_pre_ping:
        cause = str(context.original_exception).partition("\n")[0]
        raise DatabaseError(f"The database cannot be used ({cause}). Check that it runs, and that its disk has room.")
