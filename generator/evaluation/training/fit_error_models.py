"""Fitting the probability of each reading or spelling error to the distractors of exam writers."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

import numpy as np

from generator.distractors.error_model import WHOLE_WORD, ErrorModel
from generator.errors import InputError, NoQuestionError
from generator.evaluation.datasets import LabelledItem
from generator.evaluation.training.fit_vocabulary import find_item_targets
from generator.evaluation.training.regression import fit_choice_model, merge_features
from generator.kinds.orthography import generator as orthography
from generator.kinds.reading import generator as reading
from generator.options import Options
from generator.resources import Resources
from generator.storage.weights import Weights

ERROR_MODEL_BUILDERS = {"reading": reading.build_error_model, "orthography": orthography.build_error_model}
_NEGATIVE_SAMPLE_COUNT = 80  # random errors per error that a writer chose


def fit_error_model(items: Sequence[LabelledItem], resources: Resources) -> Weights:
    examples = []
    for item, target in find_item_targets(items, resources):
        with suppress(NoQuestionError):
            examples.append((item, ERROR_MODEL_BUILDERS[item.kind](target, Options(), resources)))
    feature_names = sorted(
        {name for _, error_model in examples for error in error_model.errors for name in error.features}
    )
    rng = np.random.default_rng(0)
    groups = []
    for item, error_model in examples:
        features = error_model.collect_features(feature_names)
        allowed_indices = [
            index
            for index, error in enumerate(error_model.errors)
            if error.features and error_model.is_allowed(error_model.apply_errors(error))
        ]
        for positive_index in _find_writer_errors(item.writer_distractors, error_model, allowed_indices):
            group = [positive_index, *rng.choice(allowed_indices, _NEGATIVE_SAMPLE_COUNT)]
            groups.append({name: values[group] for name, values in features.items()})
    if not groups:
        raise InputError("None of the writers' distractors in these items is one that Anaume would think of.")
    return Weights(
        method=f"`anaume refit` on {len(groups)} slips in writers' distractors",
        fitted_to={"vectors": resources.lexicon.fingerprint},
        signals=fit_choice_model(merge_features(groups), np.full(len(groups), 1 + _NEGATIVE_SAMPLE_COUNT)),
    )


def _find_writer_errors(
    distractors: Sequence[str], error_model: ErrorModel, allowed_indices: Sequence[int]
) -> list[int]:
    """Return the indices of the errors that produce one of `distractors`, alone or in a pair, without duplicates."""
    errors = error_model.errors
    partial_indices = [
        index
        for index in allowed_indices
        if errors[index].part_index != WHOLE_WORD and any(errors[index].text in text for text in distractors)
    ]
    indices_by_text: dict[str, tuple[int, ...]] = {
        error_model.apply_errors(errors[left], errors[right]): (left, right)
        for left, right in combinations(partial_indices, 2)
        if errors[left].part_index != errors[right].part_index
    }
    indices_by_text |= {error_model.apply_errors(errors[index]): (index,) for index in reversed(allowed_indices)}
    return sorted({index for text in distractors for index in indices_by_text.get(text, ())})
