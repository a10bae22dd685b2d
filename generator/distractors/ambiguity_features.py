"""The features that predict whether a candidate is also correct.

They are separate because a summed PLL does not distinguish a word that does not fit from a rare word.
"""

from collections.abc import Sequence

import numpy as np

from generator.distractors.candidates import Candidate, DistractorContext
from generator.distractors.generators import look_up_entries
from generator.distractors.similarity_features import WordTable, get_topic_words
from generator.japanese.parts_of_speech import PartOfSpeech
from generator.storage.weights import Features

MIN_LOG_PROBABILITY = -25.0  # a lower log-probability is clipped, so that it cannot dominate the other features
_LATER_SUBWORD_LOG_PROBABILITY = -3.0
_FILLER_COUNT = 50
_ADVERBIAL_CLASSES = (PartOfSpeech.ADVERB, PartOfSpeech.CONJUNCTION, PartOfSpeech.TAKES_TO)


class AmbiguityFeatures:
    def __init__(self, context: DistractorContext, *, first_subword_only: bool = False) -> None:
        """With `first_subword_only`, a word's probability in the blank is that of its first subword."""
        self._first_subword_only = first_subword_only
        target = context.target
        cloze = context.cloze
        lexicon = context.resources.lexicon
        self._context = context
        key = target.format_standard_spelling(target.key)
        [self._key_states] = cloze.get_hidden_states([key])
        fillers = list(look_up_entries(context, cloze.predict_fillers(_FILLER_COUNT))) or [(target.key.id, 1.0)]
        self._filler_vectors = lexicon.get_vectors([lexicon.get_entry(entry_id) for entry_id, _ in fillers])
        self._mean_filler_vector = np.average(
            self._filler_vectors, axis=0, weights=[probability for _, probability in fillers]
        )
        self._target_features = {
            "entropy": cloze.compute_entropy(),
            "key_in_gap": self.compute_gap_feature([key])["in_gap"][0],
            "key_pieces": self._count_subwords(key),
            "key_near_topic": max(lexicon.compute_cosines(target.key, get_topic_words(target)), default=0.3),
            "key_near_fillers": lexicon.get_vectors([target.key])[0] @ self._mean_filler_vector,
            "sentence_words": min(len(target.words), 20),
            "is_adverb": target.word.part_of_speech in _ADVERBIAL_CLASSES,
            "is_verb": target.word.part_of_speech is PartOfSpeech.VERB,
        }

    def choose_spellings(self, candidates: Sequence[Candidate]) -> list[str]:
        """Return the spelling to score for each candidate. For one in kana it is the most probable homophone."""
        context = self._context
        groups = [context.list_spellings(candidate.entry, candidate.text) for candidate in candidates]
        if self._first_subword_only:
            return [max(group, key=self._estimate_log_probability) for group in groups]
        return context.cloze.choose_spellings(groups)

    def compute_features(self, candidates: Sequence[Candidate]) -> Features:
        spellings = self.choose_spellings(candidates)
        return self.compute_base_features(candidates, spellings) | self.compute_gap_feature(spellings)

    def compute_base_features(self, candidates: Sequence[Candidate], spellings: Sequence[str]) -> Features:
        """Return every feature except `in_gap`. Run the first two thirds of the encoder layers once per spelling.

        A masked language model is trained on substituted words, so its hidden states indicate a substitution.
        """
        context = self._context
        lexicon = context.resources.lexicon
        words = [candidate.entry for candidate in candidates]
        vectors = lexicon.get_vectors(words)
        states = context.cloze.get_hidden_states(spellings)
        return (
            {name: np.full(len(words), value, dtype=float) for name, value in self._target_features.items()}
            | WordTable(words, lexicon).compute_features(context.target)
            | {
                # A word of many subwords scores low in any sentence.
                "pieces": np.array(list(map(self._count_subwords, spellings))),
                "nearest_filler": (vectors @ self._filler_vectors.T).max(axis=1),
                "near_fillers": vectors @ self._mean_filler_vector,
                "state_of_word": states[:, 0],
                "change_in_context": states[:, 1] - self._key_states[1],
            }
        )

    def compute_gap_feature(self, spellings: Sequence[str]) -> Features:
        cloze = self._context.cloze
        score = cloze.score_first_subwords if self._first_subword_only else cloze.score_in_gap
        return {"in_gap": np.array(score(spellings, MIN_LOG_PROBABILITY))}

    def _estimate_log_probability(self, spelling: str) -> float:
        [score] = self._context.cloze.score_first_subwords([spelling], MIN_LOG_PROBABILITY)
        return score + _LATER_SUBWORD_LOG_PROBABILITY * (self._count_subwords(spelling) - 1)

    def _count_subwords(self, text: str) -> float:
        return len(self._context.resources.scorer.tokenize(text, opens_sentence=False))
