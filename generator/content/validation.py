"""Checking the tables of confusable words and kanji against the lexicon."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from generator.content.confusable_kanji import KanjiSubstitutes
from generator.content.confusable_words import Confusion, TableRow, has_compatible_class, resolve_word
from generator.lexicon.entry import Entry
from generator.lexicon.store import Lexicon
from generator.model import LEVELS

MIN_CONFUSABLE_COUNT = 6
MIN_EASY_COUNT = 6  # of the key's level or easier, for the keys of `_BEGINNER_LEVELS`

_BEGINNER_LEVELS = ("N5", "N4")
_CONFUSABLE = re.compile(f"(.+)[012][{''.join(Confusion)}]")


def find_table_errors(rows: Iterable[TableRow], lexicon: Lexicon) -> Iterator[str]:
    """Yield a line for each fault in `rows`, beginning with the row's id and key."""
    rows = list(rows)
    sense_counts = Counter(row.entry_id for row in rows)
    for row in rows:
        errors = list(_find_row_errors(row, lexicon))
        if sense_counts[row.entry_id] > 1 and not any(map(lexicon.find, row.cues.split())):
            errors.append("the key has several rows, so each needs a cue that is in the lexicon")
        yield from (f"{row.entry_id} {row.key}: {error}" for error in errors)


def find_kanji_errors(table: Mapping[str, KanjiSubstitutes], lexicon: Lexicon) -> Iterator[str]:
    """Yield a line for each row of `table` that has an unknown or repeated kanji."""
    for literal, substitutes in table.items():
        for column in substitutes:
            literals = literal + column
            if len(set(literals)) < len(literals) or not all(map(lexicon.get_kanji, literals)):
                yield f"{literal}: {column} repeats a kanji, or has one that is not in the lexicon"


def _find_row_errors(row: TableRow, lexicon: Lexicon) -> Iterator[str]:
    key = next((entry for entry in lexicon.find_by_form(row.key) if str(entry.id) == row.entry_id), None)
    if key is None:
        yield "the lexicon has no entry with this id and spelling"
        return
    if not row.meaning or not row.meaning.isascii():
        yield f"the meaning {row.meaning!r} is not English"
    excluded = {text: resolve_word(text, key, lexicon) for text in row.excluded.split()}
    yield from (f"the excluded word {text} is not in the lexicon" for text, entry in excluded.items() if not entry)
    entries: list[Entry] = []
    for text in row.confusables.split():
        match = _CONFUSABLE.fullmatch(text)
        entry = resolve_word(match[1], key, lexicon) if match else None
        if entry is None:
            yield f"{text} is not a word of the lexicon followed by a prior and a kind"
        elif entry in (key, *entries, *excluded.values()):
            yield f"{text} is the key, is excluded, or is listed twice"
        elif entry.flags or entry.is_offensive:
            yield f"{text} is a name, or is archaic or offensive"
        elif not has_compatible_class(entry, key):
            yield f"{text} has another part of speech than the key"
        else:
            entries.append(entry)
    if len(entries) < MIN_CONFUSABLE_COUNT:
        yield f"it has {len(entries)} valid words, and needs {MIN_CONFUSABLE_COUNT}"
    easy_count = sum(LEVELS.index(entry.level) <= LEVELS.index(key.level) for entry in entries)
    if key.level in _BEGINNER_LEVELS and easy_count < MIN_EASY_COUNT:
        yield f"it has {easy_count} words of level {key.level} or easier, and needs {MIN_EASY_COUNT}"
