"""Temporary files for personal data and keys, which must not outlast a killed process."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from generator.storage import replace_atomically
from lti_app.settings import Settings

_LOCK_FILE = "drafts.lock"
_REGISTRY_FILE = "drafts.json"  # the paths of named temporary files that may exist


@contextmanager
def write_atomically(path: Path, settings: Settings) -> Iterator[BinaryIO]:
    """Yield a private file that replaces `path` once it is complete.

    The file has no name while it is written, if the file system supports that. The name that it needs for the rename
    is registered beforehand, so that `remove_drafts` finds it after a kill.
    """
    path = path.resolve()
    temp_path = path.with_name(f".anaume-draft-{secrets.token_hex(8)}")
    with FileLock(settings.create_private_file(_LOCK_FILE)):
        _write_registry(settings, [*_read_registry(settings), str(temp_path)])
        try:
            with open(_open_temp_file(temp_path), "wb") as temp_file:
                yield temp_file
                temp_file.flush()
                os.fsync(temp_file.fileno())
                if not temp_path.exists():
                    os.link(f"/proc/self/fd/{temp_file.fileno()}", temp_path, follow_symlinks=True)
            temp_path.replace(path)
        finally:
            _remove_registered_files(settings)


def remove_drafts(settings: Settings) -> None:
    """Remove the temporary files of killed processes. A writer that holds the lock removes them when it ends."""
    with suppress(Timeout), FileLock(settings.create_private_file(_LOCK_FILE), blocking=False):
        _remove_registered_files(settings)


def _open_temp_file(temp_path: Path) -> int:
    try:
        return os.open(temp_path.parent, os.O_TMPFILE | os.O_WRONLY, 0o600)
    except OSError:  # NFS and some other file systems have no O_TMPFILE
        return os.open(temp_path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600)


def _remove_registered_files(settings: Settings) -> None:
    remaining_paths = []
    for name in _read_registry(settings):
        try:
            Path(name).parent.stat()  # its volume may be temporarily unmounted
            Path(name).unlink(missing_ok=True)
        except OSError:
            remaining_paths.append(name)
    _write_registry(settings, remaining_paths)


def _read_registry(settings: Settings) -> list[str]:
    registry = settings.home / _REGISTRY_FILE
    return json.loads(registry.read_text()) if registry.exists() else []


def _write_registry(settings: Settings, paths: list[str]) -> None:
    registry = settings.home / _REGISTRY_FILE
    if not paths:
        registry.unlink(missing_ok=True)
        return
    with replace_atomically(registry, private=True) as temp_path:
        temp_path.write_text(json.dumps(paths))
