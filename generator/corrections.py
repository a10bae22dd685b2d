"""Teachers' corrections, which later generation runs in the same course apply."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

CorrectionKind = Literal["reading", "also_right", "never"]


@dataclass(frozen=True)
class Correction:
    kind: CorrectionKind
    word: str  # in its dictionary form
    other: str = ""  # the reading of `word`, or another word that is also correct where `word` is
    sentence: str = ""  # the sentence in which the correction was made


class CorrectionIndex:
    def __init__(self, corrections: Iterable[Correction]) -> None:
        by_kind: dict[CorrectionKind, list[Correction]] = {"reading": [], "also_right": [], "never": []}
        for correction in corrections:
            by_kind[correction.kind].append(correction)
        self.banned = {correction.word for correction in by_kind["never"]}
        self._interchangeable_pairs = {frozenset((item.word, item.other)) for item in by_kind["also_right"]}
        self._reading_corrections = by_kind["reading"]

    def is_excluded(self, key: str, *names: str) -> bool:
        """Return whether one of an option's `names` (lemma or surface) is banned or interchangeable with `key`."""
        return any(
            name in self.banned or frozenset((key, name)) in self._interchangeable_pairs for name in names if name
        )

    def get_sentence_readings(self, sentence: str) -> dict[str, str]:
        """Return the readings that were corrected in `sentence`, by spelling. The latest correction applies."""
        return {item.word: item.other for item in self._reading_corrections if item.sentence == sentence}

    def get_remembered_readings(self, sentence: str) -> dict[str, str]:
        """Return the readings that were corrected in any sentence, by spelling.

        Omits a word that has conflicting corrections, or whose first character does not occur in `sentence`.
        """
        readings_by_spelling: dict[str, set[str]] = {}
        for correction in self._reading_corrections:
            if correction.word[0] in sentence:
                readings_by_spelling.setdefault(correction.word, set()).add(correction.other)
        return {spelling: min(readings) for spelling, readings in readings_by_spelling.items() if len(readings) == 1}
