"""Guessing strategies, which select an option by comparing it with the others and need no knowledge of Japanese."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel

from generator.japanese.script import count_hiragana, extract_kanji


def compute_guess_probabilities(
    texts: Sequence[str], sets: NDArray[np.int_], similarity_tables: Mapping[str, NDArray[Any]]
) -> dict[str, NDArray[np.float64]]:
    """Return, by strategy, the probability that it selects the key in each row of `sets`.

    A row holds indices into `texts`: that of the key, then those of the distractors.
    """
    lengths = np.array([len(text) for text in texts])
    script_counts = np.array([(len(extract_kanji(text)), count_hiragana(text), len(text)) for text in texts])
    tables = {
        "form": -abs(script_counts[:, None] - script_counts).sum(axis=2),
        "characters": process.cdist(texts, texts, scorer=Indel.normalized_similarity),
        **similarity_tables,
    }
    probabilities = {"longest": _compute_argmax_probability(lengths[sets])}
    for name, table in tables.items():
        similarity_sums = table[sets[:, :, None], sets[:, None, :]].sum(axis=2) - table.diagonal()[sets]
        probabilities[f"odd one out in {name}"] = _compute_argmax_probability(-similarity_sums)
        probabilities[f"most like the others in {name}"] = _compute_argmax_probability(similarity_sums)
    return probabilities


def _compute_argmax_probability(values: NDArray[Any]) -> NDArray[np.float64]:
    """Return, for each row of `values`, the probability that column 0 is the argmax if ties are broken at random."""
    is_maximum = np.isclose(values, values.max(axis=1, keepdims=True))
    return np.asarray(is_maximum[:, 0] / is_maximum.sum(axis=1))
