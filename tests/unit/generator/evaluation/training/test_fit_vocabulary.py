import pytest

from generator.distractors.ambiguity import load_ambiguity_weights
from generator.errors import ResourceError
from generator.evaluation.datasets import LabelledItem, load_shipped_items
from generator.evaluation.training.fit_vocabulary import find_cloze_targets, fit_ambiguity, fit_plausibility
from generator.storage.weights import load_weights


def test_the_shipped_weights_match_the_current_model_and_features(resources):
    examples = find_cloze_targets(load_shipped_items("fit.tsv")[:2], resources)
    practice_item = LabelledItem("玄関で靴を【脱いで】ください。", writer_distractors=("洗って", "きて"))
    weights = fit_plausibility(examples, find_cloze_targets([practice_item], resources), resources)
    assert "2 writers' distractors" in weights.method
    assert load_weights("temptation", **weights.fitted_to).signals.keys() == weights.signals.keys()
    assert load_ambiguity_weights(resources).signals.keys() == fit_ambiguity(examples, resources).signals.keys()


def test_weights_fitted_to_other_vectors_are_rejected():
    with pytest.raises(ResourceError, match="anaume refit"):
        load_weights("temptation", vectors="others")
