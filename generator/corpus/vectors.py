"""The word vectors of a corpus build, memory-mapped from disk."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from generator.storage.readonly_db import ReadOnlyDatabase
from generator.storage.vector_math import find_nearest_rows

VECTORS_FILE = "vectors.npy"
_WORDS_FILE = "vector-words.sqlite"


def save_vectors(directory: Path, words: Sequence[str], table: NDArray[np.float32]) -> None:
    np.save(directory / VECTORS_FILE, table / np.linalg.norm(table, axis=1, keepdims=True).clip(1e-9))
    with closing(sqlite3.connect(directory / _WORDS_FILE)) as database, database:
        database.execute("CREATE TABLE word (row INTEGER PRIMARY KEY, text TEXT UNIQUE)")
        database.executemany("INSERT INTO word VALUES (?, ?)", enumerate(words))


class CorpusVectors:
    def __init__(self, directory: Path) -> None:
        self._table = np.load(directory / VECTORS_FILE, mmap_mode="r")
        self._words = ReadOnlyDatabase(directory / _WORDS_FILE)

    def find_neighbours(self, forms: Iterable[str], count: int) -> list[tuple[str, float]]:
        """Return (word, cosine) for the `count` nearest neighbours of the first of `forms` that has a vector."""
        for form in forms:
            if form_row := self._words.fetch_row("SELECT row FROM word WHERE text = ?", form):
                return [
                    (self._words.fetch_row("SELECT text FROM word WHERE row = ?", row)[0], cosine)
                    for row, cosine in find_nearest_rows(self._table, form_row[0], count)
                ]
        return []
