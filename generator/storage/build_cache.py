"""Atomic creation of directories of compiled data, safe for concurrent processes."""

import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout


def build_once(directory: Path, build: Callable[[Path], None], *, resume: bool = False) -> Path:
    """Return `directory`. If it does not exist, call `build` on a staging directory and rename that to it.

    With `resume`, the staging directory keeps the files of an interrupted run.
    """
    if directory.exists():
        return directory
    directory.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{directory}.lock"):
        if not directory.exists():  # another process may have built it while this one waited
            staging_directory = Path(f"{directory}.draft")
            if not resume:
                shutil.rmtree(staging_directory, ignore_errors=True)
            staging_directory.mkdir(exist_ok=True)
            build(staging_directory)
            staging_directory.rename(directory)
    return directory


def is_being_built(directory: Path) -> bool:
    """Return whether a process holds the build lock of `directory`. The lock is released if that process dies."""
    try:
        with FileLock(f"{directory}.lock", blocking=False):
            return False
    except Timeout:
        return True
