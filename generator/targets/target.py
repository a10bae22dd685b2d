"""The span of a sentence that a question tests."""

from collections.abc import Sequence
from dataclasses import dataclass

from generator.errors import NoQuestionError
from generator.intake.markup import Sentence, TargetSpan
from generator.japanese.parts_of_speech import FUNCTION_CLASSES
from generator.language_model.cloze import Cloze
from generator.lexicon.entry import Entry
from generator.messages import Message
from generator.model import LEVELS, Level
from generator.nlp.readings.resolver import Reading
from generator.nlp.segmenter import Word
from generator.resources import Resources
from generator.targets.analysis import Analysis


@dataclass(frozen=True)
class Target:
    analysis: Analysis
    mark: TargetSpan
    first: int  # the words that it overlaps are words[first:last]
    last: int

    @property
    def start(self) -> int:
        return self.mark.start

    @property
    def end(self) -> int:
        return self.mark.end

    @property
    def sentence(self) -> Sentence:
        return self.analysis.sentence

    @property
    def words(self) -> Sequence[Word]:
        return self.analysis.words

    @property
    def word(self) -> Word:
        return self.words[self.first]

    @property
    def word_end(self) -> int:
        return self.words[self.last - 1].end

    @property
    def rest_of_word(self) -> str:
        """The word's text after the mark, which every option must suit: 【読ん】で allows 飲ん but not 書い."""
        return self.sentence.text[self.end : self.word_end]

    @property
    def answer(self) -> str:
        """The marked text, as the sentence has it."""
        return self.sentence.text[self.start : self.end]

    @property
    def reading(self) -> Reading:
        return self.analysis.get_reading(self.start, self.end)

    @property
    def entry(self) -> Entry | None:
        """The dictionary entry, or None unless the mark is one word with any endings."""
        following_words = self.words[self.first + 1 : self.last]
        is_one_word = self.word.start == self.start and all(
            word.part_of_speech in FUNCTION_CLASSES for word in following_words
        )
        return self.word.entry if is_one_word else None

    @property
    def lemma(self) -> str:
        return self.entry.lemma if self.entry else self.answer

    @property
    def level(self) -> Level:
        """The level of its hardest word; for a particle, the median level of the sentence's words."""
        target_levels = [LEVELS.index(word.entry.level) for word in self.words[self.first : self.last] if word.entry]
        sentence_levels = sorted(LEVELS.index(word.entry.level) for word in self.words if word.entry) or [0]
        return LEVELS[max(target_levels, default=sentence_levels[len(sentence_levels) // 2])]


def locate_target(analysis: Analysis, mark: TargetSpan) -> Target:
    word_indices = [
        index for index, word in enumerate(analysis.words) if word.start < mark.end and word.end > mark.start
    ]
    if mark.start == mark.end or not word_indices:
        raise NoQuestionError("empty_mark", Message("The 【】 is empty. Put the word to test inside it."))
    return Target(analysis, mark, word_indices[0], word_indices[-1] + 1)


def get_cloze(target: Target, resources: Resources) -> Cloze:
    texts = tuple(word.text for word in target.words)
    return resources.get_cloze(texts[: target.first], texts[target.last :], target.sentence.surroundings)
