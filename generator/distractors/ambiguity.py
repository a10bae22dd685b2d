"""The default method's last filter: a calibrated probability that a candidate is also a correct answer."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from generator.distractors.ambiguity_features import MIN_LOG_PROBABILITY, AmbiguityFeatures
from generator.distractors.candidates import Candidate, DistractorContext
from generator.distractors.vocabulary_sets import MAX_SHOWN_AMBIGUITY, SHORTLIST_SIZE
from generator.lexicon.meaning import extract_english_words
from generator.resources import Resources
from generator.storage.weights import Weights, load_weights

MAX_SPARE_AMBIGUITY = 0.10  # about that of the average distractor in practice items
_MAX_AMBIGUITY_WITH_HINT = 0.02
_MIN_BATCH_SIZE = 5
_MAX_BATCH_SIZE = 32
_MAX_SCORED_COUNT = 112
_HINT_COSINE_THRESHOLD = 0.55  # a hint does not exclude a word with a higher cosine to the key


def get_model_fingerprints(resources: Resources) -> dict[str, str]:
    return {"model": resources.scorer.fingerprint, "vectors": resources.lexicon.fingerprint}


def load_ambiguity_weights(resources: Resources) -> Weights:
    return load_weights("risk", **get_model_fingerprints(resources))


def filter_by_ambiguity(
    context: DistractorContext, candidates: Iterable[Candidate], max_ambiguity: float = MAX_SPARE_AMBIGUITY
) -> Iterator[Candidate]:
    """Yield, in order, the `candidates` whose ambiguity probability is at most `max_ambiguity`. Scoring is lazy."""
    weights = load_ambiguity_weights(context.resources)
    extractor = AmbiguityFeatures(context)
    pending = islice(candidates, _MAX_SCORED_COUNT)
    scored_count = 0
    unambiguous_count = 0
    while batch := list(islice(pending, _compute_batch_size(scored_count, unambiguous_count))):
        probabilities = _predict_ambiguity(weights, extractor, batch, max_ambiguity)
        for candidate, probability in zip(batch, probabilities, strict=True):
            if _is_excluded_by_hint(context, candidate):
                probability = min(probability, _MAX_AMBIGUITY_WITH_HINT)
            candidate.ambiguity_probability = probability
            candidate.filter_detail = f"temptation {candidate.plausibility_score:.1f}, risk {probability:.1%}"
            candidate.may_be_correct = probability > MAX_SHOWN_AMBIGUITY
            scored_count += 1
            if not candidate.may_be_correct:
                unambiguous_count += 1
            if probability <= max_ambiguity:
                yield candidate
            else:
                candidate.removed_by = "risk"


def _compute_batch_size(scored_count: int, unambiguous_count: int) -> int:
    """Return 80% of the number of candidates that is expected to fill the shortlist.

    The batch size changes no score, but each batch has a fixed cost.
    """
    expected_count = (SHORTLIST_SIZE - unambiguous_count) * (scored_count + 2) / (unambiguous_count + 1)
    return min(max(round(0.8 * expected_count), _MIN_BATCH_SIZE), _MAX_BATCH_SIZE)


def _predict_ambiguity(
    weights: Weights, extractor: AmbiguityFeatures, candidates: Sequence[Candidate], max_ambiguity: float
) -> list[float]:
    """Return the ambiguity probability of each candidate.

    A value above `max_ambiguity` may be only a lower bound: the expensive feature `in_gap` is not computed for a
    candidate that exceeds `max_ambiguity` with the minimum of that feature.
    """
    spellings = extractor.choose_spellings(candidates)
    features = extractor.compute_base_features(candidates, spellings)
    features["in_gap"] = np.full(len(candidates), MIN_LOG_PROBABILITY)
    is_lower_bound = np.all(np.array(weights.signals["in_gap"]) >= 0)  # true for any reasonable fit
    indices = np.flatnonzero((weights.predict_probability(features) <= max_ambiguity) | ~is_lower_bound)
    features["in_gap"][indices] = extractor.compute_gap_feature([spellings[index] for index in indices])["in_gap"]
    return list(weights.predict_probability(features).tolist())


def _is_excluded_by_hint(context: DistractorContext, candidate: Candidate) -> bool:
    """Return whether the target has a hint and `candidate` has another meaning, so that it may fit the sentence."""
    target = context.target
    if not target.mark.hint or candidate.cosine > _HINT_COSINE_THRESHOLD:
        return False
    hint_words = extract_english_words([target.mark.hint, *target.key.glosses])
    return hint_words.isdisjoint(extract_english_words(candidate.entry.glosses))
