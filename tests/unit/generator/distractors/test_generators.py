from dataclasses import replace

import pytest

from generator.distractors.generators import generate_candidates, rank_by_frequency, rank_by_spelling
from generator.distractors.methods.registry import METHODS


@pytest.mark.parametrize("method_name", ["default", "cadgs"])
def test_all_five_cadgs_criteria_generate_candidates(make_context, method_name):
    method = METHODS[method_name, "vocabulary"]
    context = replace(make_context("毎朝、【車】で会社へ行きます。"), list_pool=method.list_pool)
    sources_by_text = {candidate.text: candidate.sources for candidate in generate_candidates(context, method.criteria)}
    all_sources = {source for sources in sources_by_text.values() for source in sources}
    assert all_sources >= {"similarity", "spelling", "contextual", "frequency", "cooccurrence"}
    assert "spelling" in sources_by_text["電車"]
    assert "contextual" in sources_by_text["自転車"]


def test_the_long_vowel_mark_does_not_count_as_a_shared_character(make_context):
    lemmas = [entry.lemma for entry, _ in rank_by_spelling(make_context("熱い【コーヒー】を飲む。"))]
    assert "コート" in lemmas
    assert [lemma for lemma in lemmas if set(lemma).isdisjoint("コヒ")] == []


def test_the_frequency_criterion_ranks_by_ascending_distance_from_the_key(make_context):
    distances = [distance for _, distance in rank_by_frequency(make_context("熱い【コーヒー】を飲む。"))]
    assert distances == sorted(distances)
    assert len(distances) > 1000
