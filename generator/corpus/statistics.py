"""Queries on built corpus statistics. Nothing is preloaded: each query reads a few pages of the SQLite file."""

import heapq
import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from generator.corpus.vectors import VECTORS_FILE, CorpusVectors
from generator.japanese.parts_of_speech import PartOfSpeech
from generator.messages import Message
from generator.storage.readonly_db import ReadOnlyDatabase

STATISTICS_FILE = "inventories.sqlite"
ANY_CHARACTER = "*"  # every word is indexed under this key


class CorpusStatistics:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._database = ReadOnlyDatabase(directory / STATISTICS_FILE)
        self.sentence_count, self._credit = self._database.fetch_row("SELECT sentences, credit FROM corpus")

    @cached_property
    def vectors(self) -> CorpusVectors | None:
        return CorpusVectors(self.directory) if (self.directory / VECTORS_FILE).exists() else None

    def find_by_frequency(
        self, entry_id: int, part_of_speech: PartOfSpeech, characters: Iterable[str] = ANY_CHARACTER
    ) -> Iterator[tuple[int, float]]:
        """Yield (entry id, difference from the count of `entry_id`), smallest difference first.

        Only words of `part_of_speech` that contain one of `characters` are included.
        """
        count = self._fetch_count(
            "SELECT count FROM vocabulary WHERE entry = ? AND class = ?", entry_id, part_of_speech
        )
        select = "SELECT entry, abs(count - ?3) FROM spelling WHERE character = ?1 AND class = ?2 AND count"
        sorted_results = [
            self._database.fetch_rows(f"{select} {condition}", character, part_of_speech, count)
            for character in sorted(characters)
            for condition in (">= ?3 ORDER BY count", "< ?3 ORDER BY count DESC")
        ]
        return heapq.merge(*sorted_results, key=lambda row: row[1])

    def find_associations(self, term: str, part_of_speech: PartOfSpeech, *, squared: bool) -> list[tuple[int, float]]:
        """Return (entry id, PMI) of the words that co-occur with `term`, highest first. `squared` selects PMI²."""
        query = f"SELECT entry, {'pmi2' if squared else 'pmi'} FROM pair WHERE term = ? AND class = ? ORDER BY 2 DESC"
        return list(self._database.fetch_rows(query, term, part_of_speech))

    def find_examples(self, entry_id: int) -> list[str]:
        """Return the classroom sentences that contain the word `entry_id`, easiest first."""
        rows = self._database.fetch_rows("SELECT text FROM example WHERE entry = ? ORDER BY rank", entry_id)
        return list(dict.fromkeys(text for (text,) in rows))

    def get_credit(self, sentence: str) -> str:
        """Return the corpus's credit if `sentence` is one of its examples, else an empty string."""
        is_from_corpus = self._fetch_count("SELECT 1 FROM example WHERE text = ?", sentence) > 0
        return Message("Sentence: {credit}", credit=self._credit) if is_from_corpus else ""

    def count_trigram(self, left: str, middle: str, right: str) -> int:
        return self._get_fact_count("trigram", f"{left} {middle} {right}")

    def count_dependency(self, relation: str, head: str, child: str) -> int:
        return self._get_fact_count("dependency", f"{relation} {head} {child}")

    def has_dependency(self, lemma: str, other_lemmas: Iterable[str]) -> bool:
        """Return whether the corpus has `lemma` in any relation with one of `other_lemmas`, in either direction."""
        pairs = [pair for other in other_lemmas for pair in (f"{lemma} {other}", f"{other} {lemma}")]
        texts = [f"{relation} {pair}" for relation in self._relations for pair in pairs]
        query = "SELECT 1 FROM fact WHERE kind = 'dependency' AND text IN (SELECT value FROM json_each(?))"
        return self._database.fetch_row(query, json.dumps(texts)) is not None

    @cached_property
    def _relations(self) -> list[str]:
        """The dependency relations that occur, found by one seek in the index for each."""
        query = "SELECT text FROM fact WHERE kind = 'dependency' AND text > ? ORDER BY text LIMIT 1"
        relations: list[str] = []
        while row := self._database.fetch_row(query, f"{relations[-1]}!" if relations else ""):
            relations.append(row[0].partition(" ")[0])
        return relations

    def count_ngram(self, text: str) -> int:
        return self._get_fact_count("ngram", text)

    def _get_fact_count(self, kind: str, text: str) -> int:
        return self._fetch_count("SELECT count FROM fact WHERE kind = ? AND text = ?", kind, text)

    def _fetch_count(self, query: str, *parameters: object) -> int:
        row = self._database.fetch_row(query, *parameters)
        return int(row[0]) if row else 0
