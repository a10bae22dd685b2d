"""Runs of words that are read as one, and whether they are part of a compound."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from generator.japanese.adverbials import starts_phrase
from generator.japanese.numerals import NUMERAL
from generator.japanese.parts_of_speech import FUNCTION_CLASSES, NOMINAL_CLASSES, PartOfSpeech
from generator.nlp.readings.context_rules import COMPOUND_BOUNDARY, WORD_PLACEHOLDER
from generator.nlp.segmenter import Word

_NUMBER_START = re.compile(f"何|{NUMERAL}")
_NEUTRAL_AFFIXES = frozenset("お ご さん たち 達 ら ちゃん ども など".split())  # they change no reading
_COMPOUND_HEAD_CLASSES = NOMINAL_CLASSES | {PartOfSpeech.NA_ADJECTIVE, PartOfSpeech.I_ADJECTIVE}
_MAX_SPAN_WORDS = 6


class WordSpan:
    """`words[first:last]` in their sentence."""

    def __init__(self, words: Sequence[Word], first: int, last: int) -> None:
        self.words = words
        self.first = first
        self.last = last
        self.run = words[first:last]
        self.text = "".join([word.text for word in self.run])

    @cached_property
    def before(self) -> str:
        return "".join([word.text for word in self.words[: self.first]])

    @cached_property
    def after(self) -> str:
        return "".join([word.text for word in self.words[self.last :]])

    @property
    def unidic_reading(self) -> str:
        return "".join([token.reading for word in self.run for token in word.tokens])

    @cached_property
    def joined_left(self) -> bool:
        return _is_joined(self.words, self.first)

    @cached_property
    def joined_right(self) -> bool:
        return _is_joined(self.words, self.last)

    @property
    def follows_adverbial(self) -> bool:
        return _follows_adverbial(self.words, self.first)

    @property
    def is_bound(self) -> bool:
        """Whether a neighbour may change the reading: any left one, or a right one after a single kanji."""
        return self.joined_left or (self.joined_right and len(self.text) == 1)

    @property
    def is_compound(self) -> bool:
        """Whether all words of the span could form one compound."""
        return all(_can_join(self.words, index) for index in range(self.first + 1, self.last))

    @property
    def cue_context(self) -> str:
        """The sentence in the notation that cues are matched against."""
        left_boundary = COMPOUND_BOUNDARY if self.joined_left else ""
        right_boundary = COMPOUND_BOUNDARY if self.joined_right else ""
        return self.before + left_boundary + WORD_PLACEHOLDER + right_boundary + self.after


def iter_spans(words: Sequence[Word], first: int, breaks: Collection[int]) -> Iterator[WordSpan]:
    """Yield the spans that start at `words[first]` and cross no offset in `breaks`, longest first."""
    is_count = _NUMBER_START.match(words[first].text) is not None  # 3,500円 contains a symbol
    end = first + 1
    while end < min(len(words), first + _MAX_SPAN_WORDS):
        left, right = words[end - 1], words[end]
        has_function_word = not FUNCTION_CLASSES.isdisjoint((left.part_of_speech, right.part_of_speech))
        if right.start != left.end or right.start in breaks or (has_function_word and not is_count):
            break
        end += 1
    return (WordSpan(words, first, last) for last in range(end, first, -1))


def _is_joined(words: Sequence[Word], index: int) -> bool:
    """Return whether `words[index]` forms a compound with the word before it that may change a reading."""
    if not _can_join(words, index) or not _NEUTRAL_AFFIXES.isdisjoint((words[index - 1].text, words[index].text)):
        return False
    return words[index].part_of_speech is PartOfSpeech.AFFIX or not _follows_adverbial(words, index)


def _follows_adverbial(words: Sequence[Word], index: int) -> bool:
    preceding = [token for word in words[max(index - _MAX_SPAN_WORDS, 0) : index] for token in word.tokens]
    return bool(preceding) and starts_phrase(preceding, words[index].text)


def _can_join(words: Sequence[Word], index: int) -> bool:
    if not 0 < index < len(words) or words[index - 1].end != words[index].start:
        return False
    left, right = words[index - 1], words[index]
    last_token = left.tokens[-1]
    if right.part_of_speech is PartOfSpeech.AFFIX and right.tokens[0].pos_tags[0] == "接尾辞":
        return left.part_of_speech not in FUNCTION_CLASSES
    if last_token.pos_tags[0] == "接頭辞":
        return True
    is_verb_stem = last_token.pos_tags[0] == "動詞" and last_token.form.startswith("連用形")
    return (left.part_of_speech in NOMINAL_CLASSES or is_verb_stem) and right.part_of_speech in _COMPOUND_HEAD_CLASSES
