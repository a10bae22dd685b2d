"""Selecting the active corpus build. A pointer file holds its name, so a change is atomic."""

import shutil
from pathlib import Path

from generator.storage.atomic_write import replace_atomically

_POINTER_FILE = "active"


def get_statistics_directory(corpus_directory: Path, name: str) -> Path:
    return corpus_directory / "built" / name


def get_work_directory(corpus_directory: Path, name: str) -> Path:
    return corpus_directory / "work" / name


def find_active_statistics(corpus_directory: Path) -> Path | None:
    pointer = corpus_directory / _POINTER_FILE
    name = pointer.read_text() if pointer.exists() else ""
    return get_statistics_directory(corpus_directory, name) if name else None


def activate_corpus(corpus_directory: Path, name: str) -> None:
    """Activate the build `name`, or the starter corpus if `name` is empty.

    The previous build is retained for processes that still read it. Older builds are deleted.
    """
    retained_directories = {find_active_statistics(corpus_directory), get_statistics_directory(corpus_directory, name)}
    corpus_directory.mkdir(parents=True, exist_ok=True)
    with replace_atomically(corpus_directory / _POINTER_FILE) as temp_path:
        temp_path.write_text(name)
    for directory in corpus_directory.glob("built/*"):
        if directory.is_dir() and not directory.suffix and directory not in retained_directories:
            shutil.rmtree(directory)
