"""Atomic file replacement: a full disk or a power failure leaves the previous contents intact."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replace_atomically(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` unless the block raises.

    The file gets mode 0600 if `private` is true, and otherwise keeps the mode of an existing `path`.
    """
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".draft-") as temp_directory:
        temp_path = Path(temp_directory) / "draft"
        yield temp_path
        with temp_path.open("rb") as temp_file:
            os.fsync(temp_file.fileno())
        if private:
            temp_path.chmod(0o600)
        elif path.exists():
            temp_path.chmod(path.stat().st_mode)
        temp_path.replace(path)
