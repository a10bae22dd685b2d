import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.distractors.guessing_strategies import compute_guess_probabilities


@given(st.lists(st.text("あいカキ山川", min_size=1, max_size=5), min_size=4, max_size=4))
def test_the_probabilities_of_each_strategy_sum_to_one_over_the_options(texts):
    rotations = np.array([np.roll(range(4), -shift) for shift in range(4)])
    probabilities_by_strategy = compute_guess_probabilities(texts, rotations, {"meaning": np.eye(4)})
    assert [sum(probabilities) for probabilities in probabilities_by_strategy.values()] == pytest.approx([1] * 7)
