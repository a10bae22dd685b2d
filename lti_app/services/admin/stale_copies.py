"""Removing the copies of the database and the keys that a killed backup or restore has left."""

import logging
import os
import re
import shutil
from pathlib import Path

from filelock import FileLock

from lti_app.database import SQLITE_FILE
from lti_app.settings import Settings
from lti_app.temporary_files import remove_drafts

logger = logging.getLogger(__name__)

# Release 0.2.0 used named temporary directories: in the home for a restore, and beside the file for a backup.
_COPY_DIRECTORY = re.compile("tmp[a-z0-9_]{8}")
_DRAFT_DIRECTORY = re.compile(r"\.draft-[a-z0-9_]{8}")
_DATABASE_ENTRY = re.compile(r"anaume\.sqlite(-wal|-shm|-journal)?|migrations\.lock")
_RESTORED_ENTRY = re.compile(r"lti-key.*\.pem|weights")
_ZIP_NAME_OFFSET = 30  # of the first member's name


def remove_stale_copies(settings: Settings, backup_directory: Path | None = None) -> None:
    """Remove the registered temporary files, and release 0.2.0's copies in the home and in `backup_directory`."""
    remove_drafts(settings)
    with FileLock(settings.create_private_file("keys.lock")):  # key generation also uses a temporary file
        _remove_legacy_copies(settings.home.resolve(), settings)
    if backup_directory:
        _remove_legacy_copies(backup_directory.resolve(), settings)


def _remove_legacy_copies(directory: Path, settings: Settings) -> None:
    home = settings.home.resolve()
    for path in (*directory.glob("tmp*"), *directory.glob(".draft-*")):
        try:
            if path != home and _is_legacy_copy(path, is_in_home=directory == home):
                shutil.rmtree(path)
        except FileNotFoundError:
            continue  # another process has removed it
        except OSError as error:
            logger.warning("Could not check or remove the temporary directory %s: %s", path, error)


def _is_legacy_copy(path: Path, *, is_in_home: bool) -> bool:
    """Return whether `path` is a temporary directory of release 0.2.0.

    Its contents are checked too, because any Python program's temporary directory has such a name.
    """
    if path.is_symlink() or not path.is_dir() or os.geteuid() not in (0, path.stat().st_uid):
        return False
    names = {entry.name for entry in path.iterdir()}
    if _COPY_DIRECTORY.fullmatch(path.name) and SQLITE_FILE in names:
        return all(
            _DATABASE_ENTRY.fullmatch(name) or (is_in_home and _RESTORED_ENTRY.fullmatch(name)) for name in names
        )
    if _DRAFT_DIRECTORY.fullmatch(path.name) and names == {"draft"}:
        with (path / "draft").open("rb") as temp_file:
            header = temp_file.read(100)
        is_backup = header.startswith(b"PK") and header.startswith(SQLITE_FILE.encode(), _ZIP_NAME_OFFSET)
        return is_backup or (is_in_home and b"PRIVATE KEY-----" in header)
    return False
