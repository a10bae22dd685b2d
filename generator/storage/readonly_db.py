"""Read access to compiled data. Corruption raises a `ResourceError` that names the directory and the remedy."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from generator.errors import AnaumeError, ResourceError


class ReadOnlyDatabase:
    """An immutable SQLite database, which threads share without locking."""

    def __init__(self, path: Path) -> None:
        self._directory = path.parent
        self._connection = sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False)

    def fetch_rows(self, query: str, *parameters: object) -> Iterator[Any]:
        try:
            yield from self._connection.execute(query, parameters)
        except sqlite3.ProgrammingError, sqlite3.DataError:
            raise
        except sqlite3.DatabaseError as error:
            raise _build_corruption_error(self._directory, error) from error

    def fetch_row(self, query: str, *parameters: object) -> Any:
        return next(self.fetch_rows(query, *parameters), None)


@contextmanager
def handle_read_errors(directory: Path) -> Iterator[Path]:
    """Convert errors from reading `directory` to `ResourceError`. The catch is broad: each format raises its own."""
    try:
        yield directory
    except AnaumeError, MemoryError, PermissionError:
        raise
    except Exception as error:
        raise _build_corruption_error(directory, error) from error


def check_compiled(directory: Path) -> None:
    """Raise `ResourceError` if a database in `directory` fails SQLite's integrity check."""
    for path in directory.glob("*.sqlite"):
        with handle_read_errors(directory):
            if (result := ReadOnlyDatabase(path).fetch_row("PRAGMA quick_check(1)")[0]) != "ok":
                raise ValueError(result)


def _build_corruption_error(directory: Path, error: Exception) -> ResourceError:
    return ResourceError(
        f"{directory} is damaged ({error}). Delete it and run `anaume prepare`, or build it again if it is a corpus."
    )
