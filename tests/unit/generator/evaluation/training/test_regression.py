import numpy as np
import pytest

from generator.evaluation.training.regression import fit_choice_model, fit_logistic_regression


def test_logistic_regression_recovers_known_weights():
    rng = np.random.default_rng(0)
    features = {"x": rng.normal(5, 2, 5000), "noise": rng.random(5000)}
    outcomes = rng.random(5000) < 1 / (1 + np.exp(4 - 0.7 * features["x"]))
    slopes, bias = fit_logistic_regression(features, outcomes)
    assert (slopes["x"], slopes["noise"], bias) == pytest.approx((0.7, 0, -4), abs=0.3)


def test_the_choice_model_recovers_a_known_weight():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(2000, 10))
    preference_order = np.argsort(-(1.5 * values + rng.gumbel(size=values.shape)), axis=1)
    features = {"x": np.take_along_axis(values, preference_order, axis=1).ravel()}
    assert fit_choice_model(features, group_sizes=np.full(2000, 10))["x"] == pytest.approx(1.5, abs=0.15)
