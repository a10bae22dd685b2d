"""Furigana for a sentence. A word whose reading is unresolved gets none."""

from collections.abc import Callable, Iterable, Sequence

from generator.japanese.script import extract_kanji
from generator.lexicon.alignment import align_reading
from generator.lexicon.store import Lexicon
from generator.model import LEVELS, Furigana, Level
from generator.nlp.readings.resolver import Reading

NeedsFurigana = Callable[[str], bool]


def make_untaught_kanji_test(level: Level | None, taught_words: Iterable[str], lexicon: Lexicon) -> NeedsFurigana:
    """Return a predicate: whether a text has a kanji that is neither in `taught_words` nor at or below `level`."""
    taught_kanji = {"々", *extract_kanji("".join(taught_words))}
    taught_levels = LEVELS[: LEVELS.index(level) + 1] if level else ()

    def is_taught(literal: str) -> bool:
        kanji = lexicon.get_kanji(literal)
        return literal in taught_kanji or (kanji is not None and kanji.level in taught_levels)

    return lambda text: not all(map(is_taught, extract_kanji(text)))


def build_furigana(
    text: str,
    readings: Sequence[Reading],
    manual_furigana: Sequence[Furigana],
    needs_furigana: NeedsFurigana,
    lexicon: Lexicon,
) -> tuple[Furigana, ...]:
    """Return `manual_furigana`, and furigana for the other words that satisfy `needs_furigana`, aligned to kanji."""
    spans = [span for word in manual_furigana for span in _align_to_kanji(text, word, lexicon)]
    manual_offsets = {offset for word in manual_furigana for offset in range(word.start, word.end)}
    for reading in readings:
        if reading.resolved and needs_furigana(text[reading.start : reading.end]):
            aligned = _align_to_kanji(text, Furigana(reading.start, reading.end, reading.resolved), lexicon)
            spans += [span for span in aligned if manual_offsets.isdisjoint(range(span.start, span.end))]
    return tuple(sorted(spans, key=lambda span: span.start))


def _align_to_kanji(text: str, word: Furigana, lexicon: Lexicon) -> list[Furigana]:
    """Split the furigana of a whole `word` into one span for each run of kanji, with offsets in `text`."""
    return [
        Furigana(word.start + span.start, word.start + span.end, span.reading)
        for span in align_reading(text[word.start : word.end], word.reading, lexicon)
    ]


def replace_with_kana(text: str, furigana: Sequence[Furigana]) -> str:
    """Return `text` with each span of `furigana` replaced by its reading."""
    for span in reversed(furigana):
        text = text[: span.start] + span.reading + text[span.end :]
    return text
