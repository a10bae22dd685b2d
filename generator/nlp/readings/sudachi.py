"""Readings from a second tokenizer, Sudachi, whose dictionary has many compounds that UniDic splits."""

from functools import cache, lru_cache
from typing import Any

from generator.japanese.script import to_hiragana
from generator.lexicon.alignment import extract_reading
from generator.lexicon.store import Lexicon

_CONTEXT_LENGTH = 40  # characters on each side; Sudachi rejects long input


def get_sudachi_reading(text: str, start: int, end: int, lexicon: Lexicon) -> str:
    """Return Sudachi's reading of `text[start:end]` in context, or "" if it cannot be extracted from a longer word."""
    offset = max(start - _CONTEXT_LENGTH, 0)
    readings: list[str | None] = []
    for surface, reading in _tokenize(text[offset : end + _CONTEXT_LENGTH]):
        surface_end = offset + len(surface)
        if start <= offset and surface_end <= end:
            readings.append(reading)
        elif offset < end and start < surface_end:
            readings.append(extract_reading(surface, reading, start - offset, end - offset, lexicon))
        offset = surface_end
    return "" if None in readings else "".join(filter(None, readings))


@lru_cache(maxsize=256)
def _tokenize(text: str) -> tuple[tuple[str, str], ...]:
    """Return each morpheme's surface and reading. A tokenizer is cheap to create, and cannot be shared by threads."""
    morphemes = _load_dictionary().create().tokenize(text)
    return tuple((morpheme.surface(), to_hiragana(morpheme.reading_form())) for morpheme in morphemes)


@cache
def _load_dictionary() -> Any:
    import sudachipy

    return sudachipy.Dictionary()
