"""The candidate readings of a span from each source: the dictionary, the context rules and the number rules."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from generator.japanese.inflection import StemForm
from generator.japanese.numerals import NUMERAL, get_count_readings
from generator.japanese.parts_of_speech import FUNCTION_CLASSES, INFLECTING_CLASSES, PartOfSpeech
from generator.lexicon.alignment import extract_reading
from generator.lexicon.store import Lexicon
from generator.nlp.readings.context_rules import ContextRule, get_rules
from generator.nlp.readings.homographs import Homograph, find_text_homographs, find_word_homographs
from generator.nlp.readings.spans import WordSpan
from generator.nlp.readings.sudachi import get_sudachi_reading

_TRAILING_NUMBER = re.compile(f"(?:何|{NUMERAL})+$")
_MAX_PHRASE_WORDS = 3  # on each side of the span

Inflector = Callable[[str], str | None]


class Phrase(NamedTuple):
    reading: str  # of the span within it
    is_common: bool
    has_content_word: bool  # beside the span


@dataclass(frozen=True)
class Alternatives:
    span: WordSpan
    lexicon: Lexicon

    @cached_property
    def count_readings(self) -> list[str]:
        """The readings by the number rules. A mark may contain only the number or the counter, as in 三【匹】."""
        span = self.span
        number_before = _TRAILING_NUMBER.search(span.before) if span.joined_left else None
        before = number_before[0] if number_before else ""
        is_number = _TRAILING_NUMBER.fullmatch(span.text) is not None
        after = span.words[span.last].text if is_number and span.joined_right else ""
        if not before and not after:
            return get_count_readings(span.text)
        count_text = before + span.text + after
        start = len(before)
        span_readings = (
            extract_reading(count_text, kana, start, start + len(span.text), self.lexicon)
            for kana in get_count_readings(count_text)
        )
        return list(dict.fromkeys(filter(None, span_readings)))

    @cached_property
    def homographs(self) -> Sequence[Homograph]:
        if len(self.span.run) == 1:
            return find_word_homographs(self.span.run[0], self.lexicon)
        return find_text_homographs(self.span.text, self.lexicon) if self.span.is_compound else []

    @cached_property
    def likely_homographs(self) -> Sequence[Homograph]:
        """The homographs in common use, or all of them if none is."""
        in_use = [homograph for homograph in self.homographs if homograph.in_use] or self.homographs
        # For 開けた, prefer 開ける, which has its own context rules, to the potential form of 開く.
        non_potential = [
            homograph for homograph in in_use if not (homograph.form and homograph.form.stem_form is StemForm.POTENTIAL)
        ]
        return non_potential if any(get_rules(homograph.spelling) for homograph in non_potential) else in_use

    @cached_property
    def inflectors(self) -> dict[str, Inflector]:
        """By dictionary form, the function that puts one of its readings into the form of the span."""
        inflectors: dict[str, Inflector] = {
            homograph.spelling: homograph.inflect for homograph in reversed(self.likely_homographs)
        }
        return inflectors or {self.span.text: str}

    @cached_property
    def rules(self) -> list[ContextRule]:
        """The context rules in table order, with their readings inflected like the span."""
        rules = [
            rule._replace(readings=inflected)
            for spelling, inflect in self.inflectors.items()
            for rule in get_rules(spelling)
            if (inflected := list(filter(None, map(inflect, rule.readings))))
        ]
        return sorted(rules, key=lambda rule: rule.rank)

    @cached_property
    def cued_readings(self) -> list[str]:
        """The readings of the first rule whose cue matches the sentence."""
        context = self.span.cue_context
        return next((rule.readings for rule in self.rules if rule.cue and rule.cue.search(context)), [])

    @cached_property
    def default_readings(self) -> list[str]:
        """The readings that the context rules assign outside a compound if no cue matches."""
        defaults = [rule.readings for rule in self.rules if rule.is_default]
        if not defaults and len({rule.readings[0] for rule in self.rules}) == 1:
            defaults = [self.rules[0].readings]
        return defaults[0] if defaults and len(self.inflectors) == 1 else []

    @cached_property
    def sudachi_reading(self) -> str:
        span = self.span
        before = "" if span.follows_adverbial and not span.joined_left else span.before
        return get_sudachi_reading(before + span.text + span.after, len(before), len(before + span.text), self.lexicon)

    @cached_property
    def isolated_readings(self) -> list[str]:
        """The readings without context: the default of the context rules or, if there are none, Sudachi's."""
        if self.rules:
            return self.default_readings
        return [get_sudachi_reading(self.span.text, 0, len(self.span.text), self.lexicon)]

    @cached_property
    def phrases(self) -> list[Phrase]:
        """The dictionary entries that contain the span and some of its neighbours."""
        return list(self._iter_phrases())

    @cached_property
    def idiom_readings(self) -> set[str]:
        """The readings of the span in the entries that also contain another content word: 音を上げる, 夜空."""
        return {phrase.reading for phrase in self.phrases if phrase.has_content_word}

    @cached_property
    def all_readings(self) -> list[str]:
        """The readings of this spelling in any context, the most likely first."""
        dictionary_readings = (
            kana for homograph in [*self.likely_homographs, *self.homographs] for kana in homograph.readings
        )
        return list(
            dict.fromkeys([*(rule.readings[0] for rule in self.rules), *self.count_readings, *dictionary_readings])
        )

    def get_interchangeable(self, reading: str) -> list[str]:
        """Return the readings that are valid wherever `reading` is, the usual one first: あした and あす."""
        groups = (self.cued_readings, self.default_readings, self.count_readings)
        group = next((group for group in groups if reading in group), [reading])
        idiomatic_readings = [kana for kana in group if kana in self.idiom_readings]  # 私事 has only わたくし
        return idiomatic_readings if reading in idiomatic_readings else group

    def inflect_listed(self, readings: Mapping[str, str]) -> list[str]:
        """Look up the span's dictionary forms in `readings`, and return the results inflected like the span."""
        inflected = (
            inflect(readings[spelling]) for spelling, inflect in self.inflectors.items() if spelling in readings
        )
        return list(dict.fromkeys(filter(None, inflected)))

    def _iter_phrases(self) -> Iterator[Phrase]:
        span = self.span
        words = span.words
        is_inflected = len(span.run) == 1 and span.run[0].part_of_speech in INFLECTING_CLASSES
        for first in range(max(0, span.first - _MAX_PHRASE_WORDS), span.first + 1):
            if first < span.first and words[first].part_of_speech is PartOfSpeech.COUNTER:
                continue  # it belongs to its number: 二時間帯を… does not contain 時間帯
            start = sum(len(word.text) for word in words[first : span.first])
            max_last = span.last if is_inflected else min(len(words), span.last + _MAX_PHRASE_WORDS)
            min_last = span.last + 1 if first == span.first else span.last  # the span alone is not a phrase
            for last in range(min_last, max_last + 1):
                phrase = "".join(word.text for word in words[first : last - 1]) + words[last - 1].dictionary_form
                neighbours = (*words[first : span.first], *words[span.last : last])
                has_content_word = any(word.part_of_speech not in FUNCTION_CLASSES for word in neighbours)
                for homograph in find_text_homographs(phrase, self.lexicon):
                    for phrase_reading in homograph.usual_readings:
                        if reading := self._extract_span_reading(
                            phrase, phrase_reading, start, is_inflected=is_inflected
                        ):
                            yield Phrase(reading, homograph.in_use, has_content_word)

    def _extract_span_reading(self, phrase: str, phrase_reading: str, start: int, *, is_inflected: bool) -> str | None:
        """Return the part of `phrase_reading` for the span, which begins at `phrase[start]`."""
        spelling = self.span.run[0].dictionary_form if is_inflected else self.span.text
        reading = extract_reading(phrase, phrase_reading, start, start + len(spelling), self.lexicon)
        if is_inflected and reading:
            inflect = self.inflectors.get(spelling)
            return inflect(reading) if inflect else None
        return reading
