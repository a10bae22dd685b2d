"""Alignment of a reading with the kanji of its spelling."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from generator.japanese.phonology import get_rendaku_forms
from generator.japanese.script import KANJI, to_hiragana
from generator.lexicon.store import Lexicon
from generator.model import Furigana

_NEEDS_READING = re.compile(f"[{KANJI}ヶヵ0-9０-９][{KANJI}ヶヵ0-9０-９,，.．]*")
_U_ROW_TO_I_ROW = dict(zip("うくぐすつぬぶむる", "いきぎしちにびみり", strict=True))
_GEMINATING_MORAE = "きくちつう"  # at the end of a reading they may become っ: がく in 学校


class ReadingPart(NamedTuple):
    written: str
    sound: str


def align_reading(text: str, reading: str, lexicon: Lexicon) -> list[Furigana]:
    """Return furigana for each run of kanji in `text`, or for all of `text` if there is no unique alignment."""
    alignments = list(_iter_alignments(text, list(_NEEDS_READING.finditer(text)), reading))
    if len(alignments) > 1:  # 物の怪: either の of もののけ could be the written one
        alignments = [
            alignment
            for alignment in alignments
            if all(is_composed_of_readings(text[span.start : span.end], span.reading, lexicon) for span in alignment)
        ]
    return alignments[0] if len(alignments) == 1 else [Furigana(0, len(text), reading)]


def split_reading(text: str, reading: str, lexicon: Lexicon) -> list[ReadingPart]:
    """Return a part for each kanji and each run of kana. A word that is read as a whole, such as 今日, is one part."""
    parts = []
    offset = 0
    for span in align_reading(text, reading, lexicon):
        kana = text[offset : span.start]
        kanji_run = text[span.start : span.end]
        parts.append(ReadingPart(kana, to_hiragana(kana)))
        parts += _split_by_character(kanji_run, span.reading, lexicon) or [ReadingPart(kanji_run, span.reading)]
        offset = span.end
    parts.append(ReadingPart(text[offset:], to_hiragana(text[offset:])))
    return [part for part in parts if part.written]


def extract_reading(text: str, reading: str, start: int, end: int, lexicon: Lexicon) -> str | None:
    """Return the part of `reading` for `text[start:end]`, or None if that splits a word that is read as a whole."""
    sounds = []
    offset = 0
    for written, sound in split_reading(text, reading, lexicon):
        overlap = written[max(start - offset, 0) : max(end - offset, 0)]
        if overlap not in ("", written) and sound != to_hiragana(written):
            return None
        sounds.append(sound if overlap == written else to_hiragana(overlap))
        offset += len(written)
    return "".join(sounds)


def is_composed_of_readings(text: str, reading: str, lexicon: Lexicon) -> bool:
    """Return whether `reading` is a concatenation of readings of the characters of `text`."""
    return _split_by_character(text, reading, lexicon) is not None


def _iter_alignments(
    text: str, kanji_runs: list[re.Match[str]], reading: str, text_offset: int = 0, reading_offset: int = 0
) -> Iterator[list[Furigana]]:
    """Yield each assignment of `reading[reading_offset:]` to `kanji_runs` that matches the kana around them."""
    kana = to_hiragana(text[text_offset : kanji_runs[0].start() if kanji_runs else len(text)])
    if not reading.startswith(kana, reading_offset):
        return
    reading_offset += len(kana)
    if not kanji_runs:
        if reading_offset == len(reading):
            yield []
        return
    run = kanji_runs[0]
    for reading_end in range(reading_offset + 1, len(reading) + 1):
        for remainder in _iter_alignments(text, kanji_runs[1:], reading, run.end(), reading_end):
            yield [Furigana(run.start(), run.end(), reading[reading_offset:reading_end]), *remainder]


def _split_by_character(text: str, reading: str, lexicon: Lexicon) -> list[ReadingPart] | None:
    """Return a part for each character of `text`, or None if their readings cannot form `reading`."""
    parts_by_offset: dict[int, list[ReadingPart]] = {0: []}
    for index, character in enumerate(text):
        sounds = sorted(_collect_sounds(text[index - 1] if character == "々" else character, lexicon))
        parts_by_offset = {
            offset + len(sound): [*parts, ReadingPart(character, sound)]
            for offset, parts in sorted(parts_by_offset.items())
            for sound in sounds
            if reading.startswith(sound, offset)
        }
    return parts_by_offset.get(len(reading))


def _collect_sounds(character: str, lexicon: Lexicon) -> set[str]:
    """Return the readings of `character`, including its voiced and geminated forms in compounds."""
    kanji = lexicon.get_kanji(character)
    if kanji is None:
        return {to_hiragana(character)}
    sounds = {*kanji.on, *kanji.in_names}
    for kun in kanji.kun:
        stem, _, okurigana = kun.partition(".")
        # Compounds absorb okurigana: 受付, 入口.
        sounds |= {stem, stem + okurigana[:-1], stem + okurigana[:-1] + _U_ROW_TO_I_ROW.get(okurigana[-1:], "")}
    sounds.discard("")
    sounds |= {voiced for sound in sounds for voiced in get_rendaku_forms(sound)}
    return sounds | {sound[:-1] + "っ" for sound in sounds if len(sound) > 1 and sound[-1] in _GEMINATING_MORAE}
