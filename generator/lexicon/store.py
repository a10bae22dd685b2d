"""Lookups in the compiled lexicon."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from generator.japanese.parts_of_speech import PartOfSpeech
from generator.japanese.script import to_hiragana
from generator.lexicon.entry import Entry
from generator.lexicon.kanji import Kanji
from generator.model import LEVELS
from generator.storage.readonly_db import ReadOnlyDatabase
from generator.storage.vector_math import compute_dot_products, find_nearest_rows

WORDS_FILE = "words.sqlite"
VECTORS_FILE = "vectors.npy"

_decode_entry = msgspec.msgpack.Decoder(Entry).decode


class Lexicon:
    def __init__(self, directory: Path) -> None:
        self._database = ReadOnlyDatabase(directory / WORDS_FILE)
        self._vectors: NDArray[np.float32] = np.asarray(np.load(directory / VECTORS_FILE, mmap_mode="r"))
        self.find_by_form = lru_cache(maxsize=50_000)(self._find_by_form)
        self.find = lru_cache(maxsize=50_000)(self._find)
        self.get_entry = lru_cache(maxsize=20_000)(self._fetch_entry)
        self.get_kanji = lru_cache(maxsize=5_000)(self._fetch_kanji)

    def _find_by_form(self, form: str) -> tuple[Entry, ...]:
        """Return every entry that has `form` as a spelling or reading."""
        rows = self._database.fetch_rows(
            "SELECT data FROM form JOIN entry ON entry = id WHERE text = ? ORDER BY id", form
        )
        return tuple(_decode_entry(data) for (data,) in rows)

    def _find(
        self, form: str, part_of_speech: PartOfSpeech | None = None, reading: str = "", headword: str = ""
    ) -> Entry | None:
        """Return the most likely entry for `form`, given the tokenizer's `part_of_speech`, `reading` and `headword`."""

        def score_entry(entry: Entry) -> tuple[float, ...]:
            return (
                part_of_speech in entry.all_classes,
                entry.common or entry.listed,
                reading in map(to_hiragana, entry.readings),
                headword in entry.forms,
                entry.lemma == form,
                -LEVELS.index(entry.level) if entry.listed else -len(LEVELS),
                entry.frequency,
            )

        return max(self.find_by_form(form), key=score_entry, default=None)

    def find_listed(self, spelling: str, reading: str) -> Entry | None:
        """Return the entry for a word list item. Its `reading` outranks frequency: 月 read がつ is not つき."""
        matching = [entry for entry in self.find_by_form(spelling) if reading in entry.get_readings(spelling)]
        best_entry = self.find(spelling, None, reading)
        if best_entry in matching or not matching:
            return best_entry
        return max(matching, key=lambda entry: entry.frequency)

    def _fetch_kanji(self, literal: str) -> Kanji | None:
        row = self._database.fetch_row("SELECT data FROM kanji WHERE literal = ?", literal)
        return msgspec.msgpack.decode(row[0], type=Kanji) if row else None

    def iter_entries(self) -> Iterator[Entry]:
        return (_decode_entry(data) for (data,) in self._database.fetch_rows("SELECT data FROM entry"))

    def _fetch_entry(self, entry_id: int) -> Entry:
        return _decode_entry(self._database.fetch_row("SELECT data FROM entry WHERE id = ?", entry_id)[0])

    @cached_property
    def teachable(self) -> tuple[Entry, ...]:
        """The entries that are eligible for questions: the JLPT list and other frequent words."""
        rows = self._database.fetch_rows("SELECT data FROM entry WHERE teachable = 1 ORDER BY id")
        return tuple(_decode_entry(data) for (data,) in rows)

    def find_neighbours(self, word: Entry, count: int) -> Iterator[tuple[int, float]]:
        """Yield the id and cosine of the entries nearest to `word`, omitting rare words that share another's vector."""
        if word.vector is None:
            return
        query = "SELECT id FROM entry WHERE vector = ? ORDER BY frequency DESC LIMIT 1"
        for vector_row, cosine in find_nearest_rows(self._vectors, word.vector, count):
            for (entry_id,) in self._database.fetch_rows(query, vector_row):
                yield entry_id, cosine

    def get_vectors(self, words: Sequence[Entry]) -> NDArray[np.float32]:
        """Return a unit vector for each of `words`, or zeros for one that has none."""
        vector_mask = np.array([word.vector is not None for word in words], dtype=np.float32)
        return np.asarray(self._vectors[[word.vector or 0 for word in words]]) * vector_mask[:, None]

    def compute_cosines(self, word: Entry, others: Sequence[Entry]) -> list[float]:
        """Return the cosine of `word` with each of `others`, or 0 if either has no vector."""
        return list(compute_dot_products(self.get_vectors(others), self.get_vectors([word])[0]).tolist())

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the vectors, which fitted weights are checked against."""
        return hashlib.sha256(self._vectors[:100].clip(0).astype(bool).tobytes()).hexdigest()[:16]
