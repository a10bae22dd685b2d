"""Fitting the weight of each piece of evidence on a heteronym's reading."""

from collections.abc import Iterator

import numpy as np
from tqdm import tqdm

from generator.evaluation.training.regression import fit_choice_model, merge_features
from generator.lexicon.store import Lexicon
from generator.nlp.readings.alternatives import Alternatives
from generator.nlp.readings.contexts import ExampleSet, extract_context
from generator.nlp.readings.evidence import Evidence, collect_evidence, find_examples
from generator.nlp.readings.examples import ExampleStore, read_examples
from generator.nlp.segmenter import WordSegmenter
from generator.storage.weights import Weights


def fit_heteronyms(segmenter: WordSegmenter, store: ExampleStore, lexicon: Lexicon) -> Weights:
    """Return the weights that maximise the leave-one-out likelihood of each example's reading."""
    groups = []
    for evidence, correct_index, incorrect_indices in iter_left_out(segmenter, store, lexicon):
        groups.append({name: values[[correct_index, *incorrect_indices]] for name, values in evidence.features.items()})
    return Weights(
        method=f"`anaume refit` on {len(groups)} model-written sentences, each left out in turn",
        fitted_to={"vectors": lexicon.fingerprint},
        signals=fit_choice_model(merge_features(groups), np.array([len(group["cue"]) for group in groups])),
    )


def iter_left_out(
    segmenter: WordSegmenter, store: ExampleStore, lexicon: Lexicon
) -> Iterator[tuple[Evidence, int, list[int]]]:
    """Yield each example's evidence, with the index of its reading and the indices of the incorrect readings."""
    for example in tqdm(read_examples(segmenter), "Weighing heteronyms", unit=" examples"):
        # The phrases of a row were chosen to differ from each other, so they would understate every similarity.
        if not example.span.after.endswith("。"):
            continue
        alternatives = Alternatives(example.span, lexicon)
        inflect = alternatives.inflectors.get(example.spelling)
        expected = inflect(example.reading) if inflect else None
        examples = find_examples(alternatives, store)
        if expected is None or expected not in examples:
            continue
        held_out_context = extract_context(example.span)
        if not (other_contexts := [context for context in examples[expected].contexts if context != held_out_context]):
            continue
        evidence = collect_evidence(alternatives, examples | {expected: ExampleSet(other_contexts, lexicon)})
        correct_readings = alternatives.get_interchangeable(expected)
        incorrect_indices = [
            index for index, reading in enumerate(evidence.readings) if reading not in correct_readings
        ]
        if incorrect_indices and expected in evidence.readings:
            yield evidence, evidence.readings.index(expected), incorrect_indices
