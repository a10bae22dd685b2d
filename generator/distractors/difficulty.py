"""Andersson's word score and context score, for a candidate in a blank."""

from collections.abc import Sequence

from rapidfuzz.distance import Indel

from generator.distractors.candidates import Candidate, DistractorContext
from generator.distractors.draft import clamp_to_unit
from generator.language_model.cloze import Scope

# The criteria whose score is already a word score.
_WORD_SCORE_SOURCES = {"synonym", "homonym", "hiragana", "part_of_speech", "phono_semantic"}
# The paper does not say how it normalises. These values spread the unambiguous candidates over its five levels.
_MAX_SIMILARITY = 0.65  # the similarity at which the word score is 1
_MAX_LOG_PROBABILITY_DROP = 18.0  # nats below the key's log-probability, at which the context score is 0


def compute_word_score(context: DistractorContext, candidate: Candidate) -> float:
    if candidate.source in _WORD_SCORE_SOURCES:
        return clamp_to_unit(candidate.sources[candidate.source])
    reading_similarity = Indel.normalized_similarity(context.target.key.reading, candidate.entry.reading)
    return clamp_to_unit(max(candidate.cosine, reading_similarity - 0.15) / _MAX_SIMILARITY)


def set_difficulty_scores(context: DistractorContext, candidates: Sequence[Candidate]) -> None:
    """Set `difficulty_score` of each candidate to the mean of its word score and its context score."""
    entries = [context.target.key, *(candidate.entry for candidate in candidates)]
    spellings = [context.target.format_standard_spelling(entry) for entry in entries]
    key_score, *scores = context.cloze.score_fillers(spellings, Scope.GAP)
    for candidate, score in zip(candidates, scores, strict=True):
        context_score = clamp_to_unit(1 - (key_score.gap - score.gap) / _MAX_LOG_PROBABILITY_DROP)
        candidate.difficulty_score = (compute_word_score(context, candidate) + context_score) / 2
