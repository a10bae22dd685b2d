"""Finds the content words of a sentence that can be tested without a teacher's mark."""

from collections.abc import Sequence
from contextlib import suppress

from generator.errors import NoQuestionError
from generator.intake.markup import TargetSpan
from generator.japanese.parts_of_speech import CONTENT_CLASSES, LIGHT_WORDS, NOMINAL_CLASSES, PartOfSpeech
from generator.language_model.cloze import Scope
from generator.lexicon.store import Lexicon
from generator.nlp.segmenter import Word
from generator.resources import Resources
from generator.targets.analysis import Analysis
from generator.targets.cloze_target import ClozeTarget, locate_cloze_target
from generator.targets.target import get_cloze


def find_content_word_targets(analysis: Analysis, lexicon: Lexicon) -> list[ClozeTarget]:
    """Return a target for each listed or common content word that is not bound and occurs once in the sentence."""
    words = analysis.words
    lemmas = [word.lemma for word in words]
    targets = []
    for index, word in enumerate(words):
        entry = word.entry
        if word.part_of_speech not in CONTENT_CLASSES or not entry or entry.flags or entry.lemma in LIGHT_WORDS:
            continue
        is_repeated = lemmas.count(word.lemma) > 1  # the other occurrence would show the answer
        if (entry.listed or entry.common) and not is_repeated and not is_bound_word(words, index, lexicon):
            with suppress(NoQuestionError):
                targets.append(locate_cloze_target(analysis, TargetSpan(word.start, word.end)))
    return targets


def is_bound_word(words: Sequence[Word], index: int, lexicon: Lexicon) -> bool:
    """Return whether `words[index]` is part of a compound (お客さん, 読み始める) or of a set phrase (について)."""
    word = words[index]
    previous = words[index - 1] if index and words[index - 1].end == word.start else None
    following = words[index + 1] if index + 1 < len(words) and words[index + 1].start == word.end else None
    adjacent_classes = {other.part_of_speech for other in (previous, following) if other}
    if PartOfSpeech.AFFIX in adjacent_classes:
        return True
    if word.part_of_speech is PartOfSpeech.NOUN and adjacent_classes & NOMINAL_CLASSES:
        return True
    if word.part_of_speech is not PartOfSpeech.VERB or previous is None:
        return False
    follows_verb_stem = previous.tokens[-1].pos_tags[0] == "動詞"
    return follows_verb_stem or (
        previous.part_of_speech is PartOfSpeech.PARTICLE and bool(lexicon.find_by_form(previous.text + word.text))
    )


def compute_key_log_probability(target: ClozeTarget, resources: Resources) -> float:
    """Return the language model's log-probability of the key, in its standard spelling, in the blank."""
    [score] = get_cloze(target, resources).score_fillers([target.format_standard_spelling(target.key)], Scope.GAP)
    return score.gap
