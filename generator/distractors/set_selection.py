"""Joint selection of three distractors. The three best individually would all resemble the key and reveal it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from generator.distractors.draft import get_difficulty_midpoint
from generator.distractors.guessing_strategies import compute_guess_probabilities
from generator.model import DISTRACTOR_COUNT

_DIFFICULTY_COST = 200.0  # per unit by which the mean difficulty score is outside the requested level


class ScoredCandidate(Protocol):
    @property
    def selection_score(self) -> float: ...

    @property
    def difficulty_score(self) -> float: ...


def select_best_set[C: ScoredCandidate](
    shortlist: Sequence[C],
    texts: Sequence[str],
    similarity_tables: Mapping[str, NDArray[Any]],
    guesser_costs: Mapping[str, float],
    difficulty: int | None,
    compute_bonus: Callable[[NDArray[np.int_]], NDArray[Any]] = lambda sets: np.zeros(len(sets)),
) -> list[C]:
    """Return the three candidates of `shortlist` with the highest joint score.

    In `texts`, `similarity_tables` and the sets passed to `compute_bonus`, index 0 is the key and the shortlist
    starts at 1. A bonus of minus infinity excludes a set. Return an empty list if every set is excluded.
    """
    if len(shortlist) < DISTRACTOR_COUNT:
        return []
    sets = _list_index_sets(len(shortlist))
    scores = np.array([0.0, *(candidate.selection_score for candidate in shortlist)])[sets].sum(axis=1) + compute_bonus(
        sets
    )
    guess_probabilities = compute_guess_probabilities(texts, sets, similarity_tables)
    scores -= sum(cost * guess_probabilities[strategy] for strategy, cost in guesser_costs.items())
    if difficulty is not None:
        mean_difficulties = np.array([candidate.difficulty_score for candidate in shortlist])[sets[:, 1:] - 1].mean(
            axis=1
        )
        scores -= _DIFFICULTY_COST * np.maximum(abs(mean_difficulties - get_difficulty_midpoint(difficulty)) - 0.08, 0)
    return [shortlist[index - 1] for index in sets[scores.argmax(), 1:]] if scores.max() > -np.inf else []


@cache
def _list_index_sets(shortlist_size: int) -> NDArray[np.int_]:
    return np.array([(0, *indices) for indices in combinations(range(1, shortlist_size + 1), DISTRACTOR_COUNT)])
