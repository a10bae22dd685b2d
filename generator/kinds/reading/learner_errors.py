"""The errors that learners make when they read a kanji."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from generator.distractors.error_model import LearnerError
from generator.japanese.phonology import get_other_lengths, get_other_voicings, get_other_vowels, to_romaji
from generator.japanese.script import has_kanji, is_hiragana
from generator.lexicon.alignment import ReadingPart
from generator.lexicon.kanji_table import KanjiTable
from generator.messages import Message
from generator.resources import Resources

FALLBACK_PRIOR = -9.0  # in log-odds; such an error is offered only if there are too few others
_FOREIGN_SYLLABLE_PRIOR = -3.0
_SIMILAR_KANJI_COUNT = 6
_MIN_KANJI_COUNTS = {1: 3, 2: 25}  # how many kanji must have a syllable, by its edit distance from the correct one


class _SoundChange(NamedTuple):
    sound: str
    source: str
    explanation: str
    features: dict[str, float]


def generate_sound_errors(parts: Sequence[ReadingPart], resources: Resources, prior: float) -> Iterator[LearnerError]:
    """Yield the wrong readings of each of `parts` that has kanji.

    If several changes give one sound, its error has the features of all and the explanation of the first.
    """
    table = resources.kanji_table
    for part_index, part in enumerate(parts):
        if part.written == part.sound or is_hiragana(part.written):
            continue
        kanji = resources.lexicon.get_kanji(part.written)
        is_on = kanji is not None and not any(kun.partition(".")[0] == part.sound for kun in kanji.kun)
        changes = [
            *_generate_phonetic_changes(part, is_last=part_index == len(parts) - 1),
            *_generate_other_readings(part, is_on, resources),
        ]
        if is_on:
            changes += [*_generate_similar_kanji_readings(part, table), *_generate_similar_syllables(part, table)]
        errors_by_sound: dict[str, LearnerError] = {}
        for sound, source, explanation, features in changes:
            # No Sino-Japanese word has a syllable such as えぎ or ちが.
            is_foreign = is_on and len(parts) > 1 and not table.syllables[sound] and not sound.endswith("っ")
            sound_prior = prior + _FOREIGN_SYLLABLE_PRIOR if is_foreign else prior
            error = errors_by_sound.setdefault(
                sound, LearnerError(part_index, sound, source, explanation, {}, prior=sound_prior)
            )
            error.features.update(features | {f"{source}_{'on' if is_on else 'kun'}": 1})
        for sound, error in errors_by_sound.items():
            error.features.update(
                first_part=part_index == 0,
                voicing_of_first=part_index == 0 and error.source == "voicing",
                alone=len(parts) == 1,
                many_parts=len(parts) > 2,
                syllable_count=math.log1p(table.syllables[sound]) if is_on else 0,
                same_first_mora=sound[0] == part.sound[0],
                same_last_mora=sound[-1] == part.sound[-1],
                length_apart=abs(len(sound) - len(part.sound)),
                near_in_sound=Levenshtein.normalized_similarity(*map(to_romaji, (sound, part.sound))),
            )
            yield error


def generate_vowel_errors(parts: Sequence[ReadingPart]) -> Iterator[LearnerError]:
    """Yield each kanji's sound with one vowel changed, for a word such as 柔らかい whose ending no other word has."""
    for index, (written, sound) in enumerate(parts):
        if not has_kanji(written):
            continue
        for offset, mora in enumerate(sound):
            for other in get_other_vowels(mora):
                changed = sound[:offset] + other + sound[offset + 1 :]
                explanation = Message(
                    "{word} is {reading} here, not {other_reading}.", word=written, reading=sound, other_reading=changed
                )
                yield LearnerError(index, changed, "near_sound", explanation, {}, prior=2 * FALLBACK_PRIOR)


def _generate_phonetic_changes(part: ReadingPart, *, is_last: bool) -> Iterator[_SoundChange]:
    """Yield the sound of `part` with another voicing, vowel length or gemination."""
    written, sound = part
    for offset, mora in enumerate(sound):
        for other in get_other_voicings(mora):
            features = {"voicing_inside": offset > 0, "voicing_removed": other < mora}
            explanation = Message("Mind the voicing: {word} is {reading} here.", word=written, reading=sound)
            yield _SoundChange(sound[:offset] + other + sound[offset + 1 :], "voicing", explanation, dict(features))
    for other in get_other_lengths(sound):
        explanation = Message("Mind the vowel's length: {word} is {reading} here.", word=written, reading=sound)
        yield _SoundChange(other, "length", explanation, {"shortened": len(other) < len(sound)})
        explanation = Message(
            "Mind the voicing and the vowel's length: {word} is {reading} here.", word=written, reading=sound
        )
        for voiced in get_other_voicings(other[0]):
            yield _SoundChange(voiced + other[1:], "voicing_and_length", explanation, {})
    if sound.endswith("っ"):
        explanation = Message("Mind the small っ: {word} is {reading} here.", word=written, reading=sound)
        for ending in ("つ", "く", "ち", "う", ""):
            yield _SoundChange(sound[:-1] + ending, "small_tsu", explanation, {"tsu_made_large": ending == "つ"})
    elif not is_last:
        geminated = (sound[:-1] if len(sound) > 1 and sound[-1] in "つくちきう" else sound) + "っ"
        explanation = Message("There is no small っ: {word} is {reading} here.", word=written, reading=sound)
        yield _SoundChange(geminated, "small_tsu", explanation, {"tsu_added": 1})


def _generate_other_readings(part: ReadingPart, is_on: bool, resources: Resources) -> Iterator[_SoundChange]:
    """Yield the other readings of one kanji, or the kanji-by-kanji readings of a jukujikun such as 今日."""
    kanji_entries = [resources.lexicon.get_kanji(literal) for literal in part.written]
    if len(kanji_entries) > 1:
        on_readings = [kanji.on if kanji else () for kanji in kanji_entries]
        kun_readings = [(kanji.kun or kanji.on) if kanji else () for kanji in kanji_entries]
        for readings in (on_readings, kun_readings):
            if all(readings):
                literal = "".join(kanji_readings[0].partition(".")[0] for kanji_readings in readings)
                explanation = Message("{word} is read as a whole: {reading}.", word=part.written, reading=part.sound)
                yield _SoundChange(literal, "literal", explanation, {})
    elif kanji := kanji_entries[0]:
        usage_counts = resources.kanji_table.sounds.get(kanji.literal, {})
        for sound in dict.fromkeys([*kanji.on, *(kun.partition(".")[0] for kun in kanji.kun[:3]), *usage_counts]):
            if sound and sound != part.sound:
                features = {
                    "reading_used": math.log1p(usage_counts.get(sound, 0)),
                    "same_kind": (sound in kanji.on) == is_on,
                }
                features["reading_unused"] = sound not in usage_counts
                explanation = Message(
                    "{word} can be {other_reading}, but it is {reading} here.",
                    word=part.written,
                    other_reading=sound,
                    reading=part.sound,
                )
                yield _SoundChange(sound, "other_reading", explanation, features)


def _generate_similar_kanji_readings(part: ReadingPart, table: KanjiTable) -> Iterator[_SoundChange]:
    """Yield the first on reading of each kanji whose shape is most similar to that of `part`."""
    if part.written not in table.row:
        return
    similarities = table.compute_shape_similarity(part.written)
    for row in np.argsort(-similarities)[_SIMILAR_KANJI_COUNT:0:-1].tolist():
        other = table.kanji[row]
        for sound in other.on[:1]:
            explanation = Message(
                "{other_kanji} is {other_reading}, but {word} is {reading} here.",
                other_kanji=other.literal,
                other_reading=sound,
                word=part.written,
                reading=part.sound,
            )
            yield _SoundChange(sound, "look_alike", explanation, {"shape": float(similarities[row])})


def _generate_similar_syllables(part: ReadingPart, table: KanjiTable) -> Iterator[_SoundChange]:
    """Yield the common on readings that are one or two edits from the sound of `part`."""
    for sound, count in table.syllables.items():
        distance = Levenshtein.distance(sound, part.sound)
        if count >= _MIN_KANJI_COUNTS.get(distance, math.inf):
            features = {
                "two_changes": distance == 2,
                "same_consonant": to_romaji(sound)[0] == to_romaji(part.sound)[0],
                "same_vowels": _extract_vowels(sound) == _extract_vowels(part.sound),
                "both_contracted": all(set(kana) & set("ゃゅょ") for kana in (sound, part.sound)),
                "n_for_vowel": sound[:-1] == part.sound[:-1] and {sound[-1], part.sound[-1]} <= set("んいう"),
            }
            explanation = Message(
                "{word} is {reading} here, not {other_reading}.",
                word=part.written,
                reading=part.sound,
                other_reading=sound,
            )
            yield _SoundChange(sound, "near_sound", explanation, dict(features))


def _extract_vowels(kana: str) -> str:
    return re.sub("[^aiueo]", "", to_romaji(kana))
