"""The table of words that learners confuse, as an exam writer would set them against a key."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

from generator.japanese.parts_of_speech import PartOfSpeech
from generator.lexicon.entry import Entry
from generator.lexicon.store import Lexicon
from generator.model import LEVELS
from generator.storage.tsv import read_table

_WORD = re.compile(r"(?P<spelling>[^()]+)(?:\((?P<reading>.+)\))?")
_FIRST_SENSE_BONUS = 0.1  # in cosine
_MAX_CUE_COSINE = 0.9  # of another word than the cue itself
# A confusable word shares one of these groups with its key.
_CLASS_GROUPS = (
    {PartOfSpeech.VERB},
    {PartOfSpeech.I_ADJECTIVE},
    {PartOfSpeech.NA_ADJECTIVE},
    {PartOfSpeech.PRENOMINAL},
    {PartOfSpeech.COUNTER, PartOfSpeech.AFFIX},
    {PartOfSpeech.NOUN, PartOfSpeech.TAKES_SURU, PartOfSpeech.TAKES_NO, PartOfSpeech.PRONOUN, PartOfSpeech.COUNTER},
    {PartOfSpeech.ADVERB, PartOfSpeech.TAKES_TO, PartOfSpeech.CONJUNCTION, PartOfSpeech.EXPRESSION},
)


class Confusion(StrEnum):
    FIELD = "f"  # the same field, but another collocation
    TRANSLATION = "t"  # the same English translation, but another use
    KANJI = "k"
    SOUND = "s"
    PATTERN = "p"  # of a mimetic or katakana word
    ANTONYM = "a"
    TRANSITIVITY = "v"
    CLASS = "c"  # only the same class, level and register


class TableRow(NamedTuple):
    """One sense of a key, as written in the table."""

    entry_id: str  # JMdict's sequence number
    key: str
    meaning: str
    cues: str
    confusables: str
    excluded: str = ""


@dataclass(frozen=True)
class Confusable:
    entry: Entry
    prior: int  # that it is right too in a typical sentence: 0 hardly ever, 1 sometimes, 2 often
    confusion: Confusion
    rank: int  # in its row, from 0


@dataclass(frozen=True)
class ConfusableSet:
    meaning: str
    cues: tuple[Entry, ...]  # typical collocates of this sense
    confusables: tuple[Confusable, ...]
    excluded: frozenset[Entry]  # interchangeable with the key, so never offered


def find_confusables(key: Entry, context_words: Sequence[Entry], lexicon: Lexicon) -> ConfusableSet | None:
    """Return the set for the sense of `key` whose cues best match `context_words`, or None if the table lacks `key`."""
    senses = list_senses(key, lexicon)
    if len(senses) < 2:
        return senses[0] if senses else None

    def score_sense(sense: ConfusableSet) -> float:
        similarities = (
            1.0 if word == cue else min(cosine, _MAX_CUE_COSINE)
            for cue in sense.cues
            for word, cosine in zip(context_words, lexicon.compute_cosines(cue, context_words), strict=True)
        )
        return max(similarities, default=0.0) + (_FIRST_SENSE_BONUS if sense is senses[0] else 0.0)

    return max(senses, key=score_sense)


@lru_cache(maxsize=2_000)
def list_senses(key: Entry, lexicon: Lexicon) -> tuple[ConfusableSet, ...]:
    """Return a set for each row of `key`, the commonest sense first."""
    return tuple(_resolve_row(row, key, lexicon) for row in _index_rows().get(key.id, ()))


def iter_rows() -> Iterator[TableRow]:
    for level in LEVELS:
        yield from (TableRow(*cells) for cells in read_table(__package__, f"confusables/{level.lower()}.tsv"))


def resolve_word(text: str, key: Entry, lexicon: Lexicon) -> Entry | None:
    """Return the entry for `text`, which is a spelling with an optional reading in brackets, in a row of `key`."""
    if not (match := _WORD.fullmatch(text)):
        return None
    spelling, reading = match["spelling"], match["reading"] or ""
    entries = [e for e in lexicon.find_by_form(spelling) if not reading or reading in e.get_readings(spelling)]
    entries = [entry for entry in entries if has_compatible_class(entry, key)] or entries
    likeliest = lexicon.find(spelling, None, reading)
    if likeliest in entries:
        return likeliest
    return max(entries, key=lambda entry: (entry.listed, entry.common, entry.frequency), default=None)


def has_compatible_class(entry: Entry, key: Entry) -> bool:
    return any(group & key.all_classes and group & entry.all_classes for group in _CLASS_GROUPS)


def _resolve_row(row: TableRow, key: Entry, lexicon: Lexicon) -> ConfusableSet:
    """A confusable word is written with its prior and its kind of confusion, as in `着る0t`."""
    confusables = (
        Confusable(entry, int(text[-2]), Confusion(text[-1]), rank)
        for rank, text in enumerate(row.confusables.split())
        if (entry := resolve_word(text[:-2], key, lexicon))
    )
    return ConfusableSet(
        row.meaning,
        tuple(filter(None, map(lexicon.find, row.cues.split()))),
        tuple(confusables),
        frozenset(filter(None, (resolve_word(text, key, lexicon) for text in row.excluded.split()))),
    )


@cache
def _index_rows() -> dict[int, list[TableRow]]:
    rows = defaultdict(list)
    for row in iter_rows():
        rows[int(row.entry_id)].append(row)
    return rows
