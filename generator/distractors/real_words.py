"""Real words that resemble the key: they have its part of speech, its inflection and its visible okurigana."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from generator.distractors.confusables import find_target_confusables
from generator.distractors.error_model import WHOLE_WORD, LearnerError
from generator.distractors.word_pool import get_word_table, make_level_test
from generator.errors import NoQuestionError
from generator.japanese.script import get_trailing_hiragana
from generator.lexicon.entry import Entry
from generator.messages import Message
from generator.model import DISTRACTOR_COUNT
from generator.options import Options
from generator.resources import Resources
from generator.storage.weights import load_weights
from generator.targets.cloze_target import ClozeTarget, locate_cloze_target
from generator.targets.target import Target

_MAX_WORD_COUNTS = {"with_okurigana": 100, "one_kanji": 50, "compound": 20}
_FEATURE_NAMES = """cosine sound same_category opposite shared_kanji same_shape morae_apart
    same_first_sounds same_last_sounds senses frequency levels_above"""
_CONFUSABLE_RANKING_BONUS = 100.0  # ranks the words of the key's row first
# In log-odds.
_UNLISTED_PRIOR = -1.5  # of a word that the key's row of confusable words lacks
_ABOVE_LEVEL_PRIOR = -3.0
_OTHER_CLASS_PRIOR = -5.0


class _SearchTier(NamedTuple):
    """Rows of the word table to search. A later tier is searched only if the earlier ones give too few words."""

    rows: NDArray[np.intp]
    accepts: Callable[[Entry], bool]
    prior: float


def _classify_shape(text: str) -> str:
    if get_trailing_hiragana(text):
        return "with_okurigana"
    return "one_kanji" if len(text) == 1 else "compound"


def generate_real_word_errors(
    target: Target, format_word: Callable[[ClozeTarget, Entry], str | None], options: Options, resources: Resources
) -> Iterator[LearnerError]:
    """Yield errors that replace the whole key with a real word, which `format_word` turns into an option."""
    try:
        cloze_target = locate_cloze_target(target.analysis, target.mark)
    except NoQuestionError:  # the target is a numeral with a counter, a name or several words
        return
    lexicon = resources.lexicon
    table = get_word_table(options.words, lexicon)
    similarities = table.compute_features(cloze_target)
    plausibility_scores = load_weights("temptation", vectors=lexicon.fingerprint).score(similarities)
    okurigana = get_trailing_hiragana(target.answer)
    is_suitable = make_level_test(cloze_target, options, lexicon)
    shape = _classify_shape(target.answer)
    ranking_scores = plausibility_scores + 4 * similarities["sound"] - similarities["morae_apart"]
    confusable_set = find_target_confusables(cloze_target, lexicon)
    confusable_rows = table.get_rows(item.entry for item in confusable_set.confusables) if confusable_set else []
    ranking_scores[confusable_rows] += _CONFUSABLE_RANKING_BONUS
    rows = (
        table.find_rows_ending_in(get_trailing_hiragana(cloze_target.word.dictionary_form))
        if okurigana
        else np.arange(len(table.words))
    )

    def has_same_class(word: Entry) -> bool:
        return (
            word.conjugation is not None
            if cloze_target.form
            else not cloze_target.required_classes.isdisjoint(word.classes)
        )

    tiers = [_SearchTier(rows, lambda word: has_same_class(word) and is_suitable(word), 0.0)]
    if okurigana:
        # 行った is the only verb in く with that ending, and few N5 verbs end as 浴びる does.
        wider_rows = np.arange(len(table.words)) if cloze_target.form else rows
        tiers += [
            _SearchTier(wider_rows, lambda word: has_same_class(word) and is_suitable(word), 0.0),
            _SearchTier(wider_rows, has_same_class, _ABOVE_LEVEL_PRIOR),
            _SearchTier(rows, lambda _: True, _OTHER_CLASS_PRIOR),
        ]
    seen = {cloze_target.key}
    for tier in tiers:
        for row in tier.rows[np.argsort(-ranking_scores[tier.rows], kind="stable")].tolist():
            word = table.words[row]
            text = format_word(cloze_target, word) if word not in seen and tier.accepts(word) else None
            if text and text.endswith(okurigana) and text != okurigana:
                features = {f"word_{name}": float(similarities[name][row]) for name in _FEATURE_NAMES.split()}
                features |= {f"word_{shape}_{name}": float(similarities[name][row]) for name in ("cosine", "sound")}
                features |= {f"word_{shape}": 1, "word_temptation": plausibility_scores[row]}
                features |= {"word_confusable": row in confusable_rows}
                prior = tier.prior + _UNLISTED_PRIOR if confusable_set and row not in confusable_rows else tier.prior
                explanation = Message("A real word that is like {key}.", key=cloze_target.key.lemma)
                yield LearnerError(WHOLE_WORD, text, "real_word", explanation, features, word, prior)
                seen.add(word)
                if len(seen) > _MAX_WORD_COUNTS[shape]:
                    return
        if len(seen) > DISTRACTOR_COUNT + 1:
            return
