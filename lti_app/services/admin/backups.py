"""Backups: a zip file with the whole database as SQLite, the signing keys, and refitted weights.

Rows are copied, not files, so either database can be restored into the other, and the server may keep running. The
intermediate copy is an anonymous file, so that a killed process leaves no copy that an erasure would miss.
"""

import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO

from sqlalchemy import Connection, delete, func, insert, select, update
from sqlalchemy.orm import Session

from lti_app.database import SQLITE_FILE, is_sqlite, migrate, open_anonymous_database
from lti_app.errors import DatabaseError, SettingsError
from lti_app.models import Base, DeepLinkSession, Invitation, OidcLoginState, Quiz
from lti_app.services.admin.stale_copies import remove_stale_copies
from lti_app.settings import Settings
from lti_app.temporary_files import write_atomically

_KEY_PATTERN = "lti-key*.pem"
_WEIGHTS_PATTERN = "weights/*.json"
# Not copied: a restored invitation, login state or deep linking session could be used a second time.
_SINGLE_USE_TABLES = {Invitation.__tablename__, OidcLoginState.__tablename__, DeepLinkSession.__tablename__}
# Two bytes of SQLite's header select the journal: 1 is a rollback journal, and 2 is WAL.
_JOURNAL_MODE_OFFSET = 18
_ROLLBACK_JOURNAL = b"\x01\x01"


def create_backup(database: Session, settings: Settings, backup_path: Path) -> None:
    """Write a backup to `backup_path`. An existing file is replaced only when the new one is complete."""
    output_directory = backup_path.resolve().parent
    remove_stale_copies(settings, output_directory)
    with open_anonymous_database(output_directory) as (engine, database_file):
        migrate(engine)
        with engine.begin() as target:
            database.rollback()  # a new transaction reads all tables from one snapshot
            database.connection().exec_driver_sql(
                "BEGIN" if is_sqlite(database) else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            _copy_rows(database.connection(), target)
            database.rollback()
        with (
            write_atomically(backup_path, settings) as temp_file,
            zipfile.ZipFile(temp_file, "w", zipfile.ZIP_DEFLATED) as archive,
        ):
            with archive.open(SQLITE_FILE, "w", force_zip64=True) as member:
                shutil.copyfileobj(database_file, member)
            for path in (*settings.home.glob(_KEY_PATTERN), *settings.home.glob(_WEIGHTS_PATTERN)):
                archive.write(path, path.relative_to(settings.home))


def restore_backup(database: Session, settings: Settings, backup_path: Path) -> bool:
    """Replace all rows atomically, and pause grade passback. Return whether the signing keys were restored too."""
    with open_anonymous_database(settings.ensure_home()) as (engine, database_file):
        try:
            contents_by_path = _extract_backup(backup_path, database_file)
            migrate(engine)
        except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, DatabaseError) as error:
            raise SettingsError(
                f"{backup_path} is not a whole backup of Anaume, or the disk is full. Nothing was changed."
            ) from error
        with engine.connect() as source:
            _replace_rows(source, database)
    should_restore_keys = not any(settings.home.glob(_KEY_PATTERN))  # the backup's keys may be revoked
    for path, content in contents_by_path.items():
        if should_restore_keys or path.full_match(_WEIGHTS_PATTERN):
            (settings.home / path).parent.mkdir(exist_ok=True)
            with write_atomically(settings.home / path, settings) as temp_file:
                temp_file.write(content)
    return should_restore_keys


def _extract_backup(backup_path: Path, database_file: IO[bytes]) -> dict[PurePosixPath, bytes]:
    """Write the backup's database to `database_file`. Return its keys and weights by path in the home directory."""
    with zipfile.ZipFile(backup_path) as archive:
        if not archive.getinfo(SQLITE_FILE).file_size:
            raise KeyError(SQLITE_FILE)
        with archive.open(SQLITE_FILE) as member:
            shutil.copyfileobj(member, database_file)
        # The backups of release 0.2.0 are in WAL mode, in which SQLite would create named files.
        database_file.seek(_JOURNAL_MODE_OFFSET)
        database_file.write(_ROLLBACK_JOURNAL)
        database_file.flush()
        member_paths = map(PurePosixPath, archive.namelist())
        return {
            path: archive.read(str(path))
            for path in member_paths
            if path.full_match(_KEY_PATTERN) or path.full_match(_WEIGHTS_PATTERN)
        }


def _replace_rows(source: Connection, database: Session) -> None:
    target = database.connection()
    tables = Base.metadata.sorted_tables
    if not is_sqlite(database):
        target.exec_driver_sql(f"LOCK TABLE {', '.join(table.name for table in tables)} IN EXCLUSIVE MODE")
    for table in reversed(tables):
        target.execute(delete(table))
    _copy_rows(source, target)
    database.execute(update(Quiz).values(are_grades_paused=True))
    if not is_sqlite(database):
        _sync_sequences(target)
    database.commit()


def _copy_rows(source: Connection, target: Connection) -> None:
    for table in Base.metadata.sorted_tables:
        if table.name in _SINGLE_USE_TABLES:
            continue
        for rows in source.execute(select(table).execution_options(yield_per=1000)).mappings().partitions():
            target.execute(insert(table), list(map(dict, rows)))


def _sync_sequences(connection: Connection) -> None:
    """Advance each PostgreSQL sequence to its table's highest id. None moves backwards, so no id is reused."""
    for table in Base.metadata.sorted_tables:
        if "id" not in table.c:
            continue
        sequence = func.pg_get_serial_sequence(table.name, "id")
        max_id = select(func.max(table.c.id)).scalar_subquery()
        connection.execute(select(func.setval(sequence, func.greatest(func.nextval(sequence), max_id))))
