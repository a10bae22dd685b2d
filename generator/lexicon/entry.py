"""A dictionary entry. The compiled lexicon stores the field names: raise `DATA_VERSION` if one changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from generator.japanese.parts_of_speech import Conjugation, PartOfSpeech
from generator.japanese.script import to_hiragana
from generator.lexicon.explicit import is_explicit
from generator.model import Level


class Flag(StrEnum):
    """A reason to exclude a word from automatic selection."""

    VULGAR = "vulgar"
    ARCHAIC = "archaic"
    UPSETTING = "upsetting"
    NAME = "name"


@dataclass(frozen=True, slots=True)
class Sense:
    glosses: tuple[str, ...]
    flags: tuple[Flag, ...] = ()  # from JMdict's tags on this sense

    @property
    def is_vulgar(self) -> bool:
        """Whether the sense is tagged as vulgar, slang, derogatory or X-rated, or its main gloss is explicit."""
        return Flag.VULGAR in self.flags or is_explicit(self.glosses[0])


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    id: int  # JMdict's sequence number
    lemma: str  # the usual spelling
    spellings: tuple[str, ...]  # with kanji, the most usual first
    readings: tuple[str, ...]  # in kana, the most usual first
    restrictions: dict[str, tuple[str, ...]]  # by reading, if it applies only to some spellings
    common_forms: frozenset[str]  # the spellings and readings in everyday use
    classes: tuple[PartOfSpeech, ...]  # of the first sense, the main one first
    all_classes: frozenset[PartOfSpeech]  # of any sense
    conjugation: Conjugation | None
    transitive: bool | None  # None if it is both, or is not a verb
    glosses: tuple[str, ...]  # of all senses, unfiltered: for comparing words, not for display
    senses: tuple[Sense, ...]  # at least one, the primary sense first
    related: frozenset[str]  # JMdict's cross-references
    basic: bool  # among the 10,000 words of Ichimango goi bunruishū
    flags: frozenset[Flag]
    level: Level = "N1"
    listed: bool = False  # whether the level comes from the JLPT list, or is estimated
    frequency: float = 0.0  # Zipf scale: 3 is once in a million words, 6 once in a thousand
    vector: int | None = None  # row of the vector table
    doubtful_classes: frozenset[PartOfSpeech] = frozenset()  # not confirmed by Sudachi, such as adverb for 一緒
    affix_readings: frozenset[str] = frozenset()  # in hiragana; valid only as a prefix, suffix or counter
    irregular_readings: frozenset[str] = frozenset()  # in hiragana; tagged as out-dated, obsolete or irregular

    @property
    def reading(self) -> str:
        return self.readings[0]

    @property
    def lemma_reading(self) -> str:
        return next(iter(self.get_readings(self.lemma)), self.reading)

    @property
    def is_offensive(self) -> bool:
        return Flag.UPSETTING in self.flags or self.senses[0].is_vulgar

    def iter_display_glosses(self) -> Iterator[str]:
        """Yield the glosses that may be shown to students, in dictionary order.

        Yields nothing if the primary sense is vulgar, because a minor sense alone would misrepresent the word.
        """
        primary_sense, *other_senses = self.senses
        if primary_sense.is_vulgar:
            return
        yield from (gloss for gloss in primary_sense.glosses if not is_explicit(gloss))
        for sense in other_senses:
            is_tagged = Flag.VULGAR in sense.flags or Flag.UPSETTING in sense.flags
            if not is_tagged and not any(map(is_explicit, sense.glosses)):
                yield from sense.glosses

    @property
    def forms(self) -> tuple[str, ...]:
        return self.spellings + self.readings

    @property
    def common(self) -> bool:
        return bool(self.common_forms)

    def get_readings(self, spelling: str) -> list[str]:
        """Return the readings of `spelling` in hiragana, the most usual first."""
        applicable_readings = (
            kana for kana in self.readings if spelling in self.restrictions.get(kana, self.spellings)
        )
        return list(dict.fromkeys(map(to_hiragana, applicable_readings)))

    def __hash__(self) -> int:
        return self.id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entry) and other.id == self.id
