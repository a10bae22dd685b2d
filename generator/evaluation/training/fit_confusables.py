"""Fitting the ambiguity probability and the plausibility score of the table's confusable words."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from generator.distractors.ambiguity import get_model_fingerprints
from generator.distractors.candidates import Candidate, DistractorContext
from generator.distractors.confusables import compute_confusable_features, index_confusables
from generator.evaluation.datasets import Label
from generator.evaluation.training.fit_vocabulary import AMBIGUITY_BY_LABEL, Examples
from generator.evaluation.training.regression import fit_logistic_regression, merge_features
from generator.options import Options
from generator.resources import Resources
from generator.storage.weights import Features, Weights

_PLAUSIBILITY_BY_LABEL = {Label.GOOD: 1.0, Label.MODERATE: 0.5, Label.POOR: 0.0, Label.UNGRAMMATICAL: 0.0}


class LabelledFeatures(NamedTuple):
    features: Features
    labels: list[Label]


def iter_labelled_features(examples: Examples, general: Weights, resources: Resources) -> Iterator[LabelledFeatures]:
    """Yield the features of each example's options that are in its key's row. `general` are the `risk` weights."""
    for item, target in tqdm(examples, "Scoring confusable words", unit=" sentences"):
        context = DistractorContext(target, "vocabulary", Options(), resources)
        row = context.get_cached(index_confusables)
        entries = {text: resources.lexicon.get_entry(entry_id) for text, entry_id in item.entries.items()}
        if candidates := [Candidate(entry, text, 0.0) for text, entry in entries.items() if entry in row]:
            labels = [item.labels[candidate.text] for candidate in candidates]
            yield LabelledFeatures(compute_confusable_features(context, candidates, general), labels)


def fit_confusables(batches: Iterable[LabelledFeatures], resources: Resources) -> dict[str, Weights]:
    """Return the two sets of weights by name. Plausibility is fitted to the wrong options, without hidden states."""
    batches = list(batches)
    features = merge_features([batch.features for batch in batches])
    labels = [label for batch in batches for label in batch.labels]
    is_rated = np.array([label in _PLAUSIBILITY_BY_LABEL for label in labels])
    problems = {
        "confusable_risk": (features, [AMBIGUITY_BY_LABEL.get(label, 0.0) for label in labels]),
        "confusable_temptation": (
            {name: values[is_rated] for name, values in features.items() if values.ndim == 1},
            [_PLAUSIBILITY_BY_LABEL[label] for label in labels if label in _PLAUSIBILITY_BY_LABEL],
        ),
    }
    weights = {}
    for name, (inputs, targets) in problems.items():
        slopes, bias = fit_logistic_regression(inputs, np.array(targets))
        weights[name] = Weights(
            method=f"`anaume refit` with {resources.model}, on {len(targets)} model-labelled confusable words",
            fitted_to=get_model_fingerprints(resources),
            bias=bias,
            signals=slopes,
        )
    return weights
