"""Features and probabilities of a heteronym's candidate readings in context."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from generator.japanese.parts_of_speech import PartOfSpeech
from generator.nlp.readings.alternatives import Alternatives
from generator.nlp.readings.contexts import ExampleSet, extract_context
from generator.nlp.readings.examples import ExampleStore
from generator.storage.weights import Features, Weights


class Evidence(NamedTuple):
    readings: list[str]
    features: Features  # a row for each of `readings`


def find_examples(alternatives: Alternatives, store: ExampleStore) -> dict[str, ExampleSet]:
    """Return the example sets by reading, in the form of the span."""
    return {
        inflected: examples
        for spelling, inflect in alternatives.inflectors.items()
        for reading, examples in store.get_examples(spelling).items()
        if (inflected := inflect(reading))
    }


def collect_evidence(alternatives: Alternatives, examples: Mapping[str, ExampleSet]) -> Evidence:
    """Return the candidate readings of the span, with the features that the heteronym weights score."""
    span = alternatives.span
    context = extract_context(span)
    common_readings = {homograph.readings[0] for homograph in alternatives.homographs if homograph.in_use}
    noun_readings = {
        homograph.readings[0]
        for homograph in alternatives.homographs
        if PartOfSpeech.NOUN in homograph.entry.all_classes
    }
    affix_readings = {kana for homograph in alternatives.homographs for kana in homograph.entry.affix_readings}
    phrases = [phrase.reading for phrase in alternatives.phrases]
    common_phrases = {phrase.reading for phrase in alternatives.phrases if phrase.is_common}
    candidates = [
        *examples,
        *alternatives.cued_readings[:1],
        *alternatives.count_readings[:1],
        *alternatives.default_readings[:1],
        *phrases,
        span.unidic_reading,
        alternatives.sudachi_reading,
    ]
    readings = list(filter(None, dict.fromkeys(candidates)))
    if not (span.joined_left or span.joined_right):
        bound_readings = {reading for reading in examples if examples[reading].is_always_bound} - set(phrases)
        readings = [reading for reading in readings if reading not in bound_readings] or readings
    rows = []
    for reading in readings:
        matches_unidic = reading == span.unidic_reading
        matches_sudachi = reading == alternatives.sudachi_reading
        is_cued = reading in alternatives.cued_readings
        is_default = reading in alternatives.default_readings
        row: dict[str, float] = {
            "unidic": matches_unidic,
            "sudachi": matches_sudachi,
            "sudachi_in_compound": matches_sudachi and span.is_bound,
            "cue": is_cued,
            "cue_when_free": is_cued and not span.is_bound,
            "default": is_default and not span.is_bound and not alternatives.cued_readings,
            "common_phrase": reading in common_phrases,
            "phrase": reading in phrases,
            "idiom": reading in alternatives.idiom_readings,
            "in_use": reading in common_readings,
            "noun_when_free": reading in noun_readings and not span.is_bound,
            "affix_when_free": reading in affix_readings and not span.is_bound,
            "count": reading in alternatives.count_readings,
            "no_examples": reading not in examples,
        }
        if reading in examples:
            row |= examples[reading].compute_features(context)
        rows.append(row)
    names = dict.fromkeys(name for row in rows for name in row)
    features = {name: np.array([row.get(name, np.nan) for row in rows], dtype=float) for name in names}
    # A reading without examples matches the context as badly as the worst reading that has some.
    return Evidence(readings, {name: np.nan_to_num(values, nan=np.nanmin(values)) for name, values in features.items()})


def compute_probabilities(evidence: Evidence, weights: Weights) -> dict[str, float]:
    """Return the probability of each reading, the likeliest first."""
    scores = weights.score(evidence.features)
    probabilities = np.exp(scores - np.logaddexp.reduce(scores))
    return {evidence.readings[index]: float(probabilities[index]) for index in np.argsort(-scores, kind="stable")}
