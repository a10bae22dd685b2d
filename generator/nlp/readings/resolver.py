"""Resolution of readings in context.

The teacher's furigana and corrections are trusted. Any other reading is resolved only if independent evidence
agrees: the dictionary, both tokenizers, the context rules, and for a heteronym the examples of each reading.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from rapidfuzz.distance import Prefix

from generator.japanese.numerals import get_count_readings
from generator.japanese.parts_of_speech import FUNCTION_CLASSES, PartOfSpeech
from generator.japanese.phonology import can_voice, remove_voicing
from generator.japanese.script import KANJI, extract_kanji, to_hiragana
from generator.lexicon.store import Lexicon
from generator.model import Furigana
from generator.nlp.readings.alternatives import Alternatives
from generator.nlp.readings.evidence import collect_evidence, compute_probabilities, find_examples
from generator.nlp.readings.examples import ExampleStore
from generator.nlp.readings.spans import WordSpan, iter_spans
from generator.nlp.segmenter import Word
from generator.storage.weights import Weights

_NEEDS_READING = re.compile(f"[{KANJI}0-9０-９]")
_MAX_COMBINATION_COUNT = 12
_MIN_PROBABILITY = 0.96
_MIN_CUED_PROBABILITY = 0.7
_MIN_TAUGHT_PROBABILITY = 0.3
# For a reading that equals, or differs from, the one that both tokenizers give and the word has in isolation.
_MIN_AGREED_PROBABILITY = 0.7
_MIN_DISPUTED_PROBABILITY = 0.99


@dataclass(frozen=True)
class Reading:
    start: int
    end: int
    right: tuple[str, ...] = ()  # valid in this sentence, the usual one first; empty if the reading is unresolved
    possible: tuple[str, ...] = ()  # for this spelling in any sentence, the likeliest first
    is_remembered: bool = False  # resolved only by a teacher's correction of another sentence

    @property
    def resolved(self) -> str | None:
        return self.right[0] if self.right else None


def get_span_reading(text: str, readings: Sequence[Reading], start: int, end: int) -> Reading:
    """Return the reading of `text[start:end]`, which may contain several words or omit kana at a word's ends."""
    parts = [reading for reading in readings if reading.start < end and reading.end > start]
    prefix = to_hiragana(text[parts[0].start : start])
    suffix = to_hiragana(text[end : parts[-1].end])

    def combine_readings(readings_by_part: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
        combinations = map("".join, islice(product(*readings_by_part), _MAX_COMBINATION_COUNT))
        return tuple(
            kana.removeprefix(prefix).removesuffix(suffix)
            for kana in combinations
            if kana.startswith(prefix) and kana.endswith(suffix)
        )

    valid = combine_readings(part.right for part in parts)
    possible = combine_readings(part.possible for part in parts)
    return Reading(start, end, valid, possible)


class ReadingResolver:
    def __init__(self, lexicon: Lexicon, examples: ExampleStore, weights: Weights) -> None:
        self._lexicon = lexicon
        self.examples = examples
        self._weights = weights

    def resolve(
        self,
        text: str,
        words: Sequence[Word],
        furigana: Sequence[Furigana] = (),
        taught: Mapping[str, str] = {},
        breaks: Collection[int] = (),
        overrides: Mapping[str, str] = {},
    ) -> list[Reading]:
        """Return a reading for each word of `text`, or for several where they are read as one (三本, 旅行会社).

        `furigana` is the teacher's. `taught` has the course's readings by spelling, which apply only if the context is
        ambiguous; those in `overrides` always apply. No reading crosses an offset in `breaks`.
        """
        readings = []
        index = 0
        while index < len(words):
            word = words[index]
            kana = (to_hiragana(text[word.start : word.end]),)
            reading = Reading(word.start, word.end, kana, kana)
            next_index = index + 1
            if word.part_of_speech not in FUNCTION_CLASSES or _NEEDS_READING.search(word.text):
                for span in iter_spans(words, index, breaks):
                    needs_reading = _NEEDS_READING.search(text, word.start, span.run[-1].end)
                    if needs_reading and (span_reading := self._resolve_span(span, taught, overrides)):
                        reading = span_reading
                        next_index = span.last
                        break
            readings.append(_apply_furigana(text, reading, furigana) if furigana else reading)
            index = next_index
        return readings

    def _resolve_span(self, span: WordSpan, taught: Mapping[str, str], overrides: Mapping[str, str]) -> Reading | None:
        """Return the reading of `span`, or None if it has several words that are not read as one."""
        alternatives = Alternatives(span, self._lexicon)
        if len(span.run) > 1 and not (alternatives.all_readings or span.text in taught or span.text in overrides):
            return None
        listed = alternatives.inflect_listed(taught)
        overridden = alternatives.inflect_listed(overrides)
        probabilities: dict[str, float] = {}
        if len(overridden) == 1:
            valid = overridden
        elif examples := find_examples(alternatives, self.examples):
            probabilities = compute_probabilities(collect_evidence(alternatives, examples), self._weights)
            valid = _resolve_heteronym(alternatives, probabilities)
            if not valid and len(listed) == 1 and probabilities.get(listed[0], 0) >= _MIN_TAUGHT_PROBABILITY:
                conflicts_with_cue = alternatives.cued_readings and listed[0] not in alternatives.cued_readings
                valid = [] if conflicts_with_cue or _is_contradicted(alternatives, listed) else listed
        else:
            valid = self._resolve_by_agreement(alternatives)
            if len(listed) == 1 and not span.is_bound and _should_use_listed(alternatives, listed[0], valid):
                valid = listed
        valid = sorted(valid, key=lambda kana: kana not in listed)
        possible = [*valid, *probabilities, *alternatives.all_readings]
        if not possible:
            possible = [span.unidic_reading, alternatives.sudachi_reading]
        return Reading(span.run[0].start, span.run[-1].end, tuple(valid), tuple(filter(None, dict.fromkeys(possible))))

    def _resolve_by_agreement(self, alternatives: Alternatives) -> list[str]:
        """Return the valid readings of a word that has no examples, or none if the sources disagree."""
        span = alternatives.span
        if alternatives.cued_readings:
            return alternatives.cued_readings
        if alternatives.rules:
            valid = [] if span.is_bound else alternatives.default_readings
        elif alternatives.count_readings:
            valid = _resolve_count(alternatives)
        else:
            valid = self._resolve_by_dictionary(alternatives)
        may_be_idiom = len(span.text) == 1 or span.joined_left
        return [] if may_be_idiom and _is_contradicted(alternatives, valid) else valid

    def _resolve_by_dictionary(self, alternatives: Alternatives) -> list[str]:
        """Return the dictionary's one reading, unless a neighbour may change it or the tokenizers disagree."""
        span = alternatives.span
        homographs = alternatives.likely_homographs
        word = span.run[0]
        unidic_reading = span.unidic_reading
        kanji = self._lexicon.get_kanji(span.text[0])
        on_readings = kanji.on if kanji else ()
        if word.part_of_speech is PartOfSpeech.AUXILIARY:  # 持って来た, 書いて下さい
            return [unidic_reading]
        if word.part_of_speech is PartOfSpeech.AFFIX and len(span.text) == 1:  # 経済的, 不自由
            is_agreed = unidic_reading == alternatives.sudachi_reading and unidic_reading in on_readings
            return [unidic_reading] if is_agreed and span.is_bound else []
        if len({homograph.readings[0] for homograph in homographs}) != 1:
            return []
        homograph = homographs[0]
        usual = homograph.usual_readings
        # Sino-Japanese words are not voiced in a compound, except for a few that have context rules.
        on_prefixes = tuple(on[:-1] or on for on in on_readings)
        is_sino_japanese = len(extract_kanji(span.text)) > 1 and usual[0].startswith(on_prefixes)
        if span.is_bound and (len(span.text) == 1 or (can_voice(usual[0]) and not is_sino_japanese)):
            return usual if usual[0] in alternatives.idiom_readings and usual[0] == unidic_reading else []
        if unidic_reading in usual:
            return list(dict.fromkeys([unidic_reading, *usual]))
        if unidic_reading in homograph.readings and unidic_reading == alternatives.sudachi_reading:
            return [] if homograph.in_use else [unidic_reading]
        if alternatives.sudachi_reading in usual and (homograph.in_use or len(span.run) > 1):
            return usual
        matches_except_voicing = remove_voicing(usual[0]) == remove_voicing(unidic_reading)
        # UniDic reads a compound token by token (おははさん), so its disagreement on one is ignored.
        is_compound = len(span.run) > 1 or len(word.tokens[0].dictionary_form) < len(word.dictionary_form)
        is_compound |= matches_except_voicing and len(span.text) > 2
        if homograph.in_use:
            return usual if is_compound or unidic_reading in homograph.readings else []
        # Two kanji may be a rare word only by chance: 五重 is listed as いつえ.
        is_distinctive = len(span.text) > 2 or matches_except_voicing
        return usual if is_compound and is_distinctive else []


def _resolve_heteronym(alternatives: Alternatives, probabilities: Mapping[str, float]) -> list[str]:
    """Return the likeliest reading with those that are interchangeable with it, if together they are likely enough."""
    likeliest = next(iter(probabilities))
    valid = alternatives.get_interchangeable(likeliest)
    if probabilities[likeliest] >= _MIN_PROBABILITY:  # 他の追随 has た, although ほか is the usual reading
        valid = sorted(valid, key=lambda kana: kana != likeliest)
    is_likely = sum(probabilities.get(kana, 0) for kana in valid) >= _get_min_probability(alternatives, valid)
    return valid if is_likely and not _is_contradicted(alternatives, valid) else []


def _get_min_probability(alternatives: Alternatives, readings: Sequence[str]) -> float:
    """Return the threshold for `readings`, which depends on whether sources other than the examples agree on them."""
    span = alternatives.span
    isolated = alternatives.isolated_readings
    if alternatives.cued_readings:
        return _MIN_CUED_PROBABILITY if readings[0] in alternatives.cued_readings else _MIN_PROBABILITY
    if span.is_bound or not {span.unidic_reading, alternatives.sudachi_reading} <= set(isolated):
        return _MIN_PROBABILITY
    if readings[0] in isolated:
        return _MIN_AGREED_PROBABILITY
    return _MIN_PROBABILITY if readings[0] in alternatives.idiom_readings else _MIN_DISPUTED_PROBABILITY


def _is_contradicted(alternatives: Alternatives, readings: Sequence[str]) -> bool:
    """Return whether the span is part of a dictionary idiom or compound that has none of `readings`."""
    if alternatives.count_readings[:1] == readings[:1] and alternatives.span.joined_left:
        return False  # 二万人 does not contain the word 万人
    if not alternatives.idiom_readings or not alternatives.idiom_readings.isdisjoint(readings):
        return False
    # 朝家に帰る does not contain the rare word 朝家.
    is_rare = not any(phrase.is_common for phrase in alternatives.phrases if phrase.has_content_word)
    return not (is_rare and alternatives.span.follows_adverbial and alternatives.sudachi_reading in readings)


def _resolve_count(alternatives: Alternatives) -> list[str]:
    """Return the reading by the number rules, unless the span is also a word that is read otherwise (何色, 一行)."""
    counts = alternatives.count_readings
    if alternatives.span.text in ("四", "七", "九") and not alternatives.span.is_bound:
        return []  # only a counter decides between よん and し
    if not get_count_readings(alternatives.span.text):
        return counts  # a counter after its number
    other_words = [homograph for homograph in alternatives.homographs if not set(homograph.readings) & set(counts)]
    is_listed_count = any(homograph.in_use for homograph in alternatives.homographs if homograph not in other_words)
    for homograph in other_words:
        if homograph.in_use or (alternatives.sudachi_reading in homograph.readings and not is_listed_count):
            return []
    return counts


def _should_use_listed(alternatives: Alternatives, listed: str, valid: Sequence[str]) -> bool:
    """Return whether the course's reading `listed` replaces `valid`, the result of the other evidence."""
    if not valid:
        return not _is_contradicted(alternatives, [listed])
    # One kanji is often listed as a counter or suffix, which does not apply to the free word.
    return listed not in valid and len(alternatives.span.text) > 1 and not alternatives.cued_readings


def _apply_furigana(text: str, reading: Reading, furigana: Sequence[Furigana]) -> Reading:
    """Return `reading` resolved by `furigana` if that covers all its kanji, and otherwise unchanged."""
    kana = ""
    offset = reading.start
    for span in furigana:
        if reading.start <= span.start and span.end <= reading.end:
            kana += text[offset : span.start] + span.reading
            offset = span.end
    kana = to_hiragana(kana + text[offset : reading.end])
    if offset == reading.start or _NEEDS_READING.search(kana):
        return reading
    if kana[-1] != to_hiragana(text[reading.end - 1]) and not _NEEDS_READING.match(text[reading.end - 1]):
        # The furigana is that of the dictionary form, or omits the okurigana.
        kana = max(reading.possible or [kana], key=lambda other: Prefix.similarity(other, kana))
    return replace(reading, right=(kana,), possible=tuple(dict.fromkeys([kana, *reading.possible])))
