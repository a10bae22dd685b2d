from dataclasses import replace

import pytest

from generator.distractors import filters
from generator.distractors.ambiguity import filter_by_ambiguity
from generator.distractors.candidates import Candidate
from generator.distractors.methods.registry import METHODS
from generator.distractors.pll_filter import filter_by_pll
from generator.options import Options


def make_candidate(context, word):
    lexicon = context.resources.lexicon
    entry = lexicon.find(word)
    [cosine] = lexicon.compute_cosines(context.target.key, [entry])
    return Candidate(entry, context.format_option(entry), cosine)


@pytest.mark.parametrize(
    ("make_check", "line", "removed_word", "retained_word"),
    [
        (filters.make_dictionary_check, "新しい【車】を買った。", "自動車", "電車"),
        (filters.make_dictionary_check, "足が【速い】人だ。", "早い", "遅い"),
        (filters.make_in_sentence_check, "靴を脱いで【部屋】に入る。", "靴", "傘"),
        (filters.make_trigram_check, "本を【借りた】。", "読む", "泳ぐ"),
        (filters.make_dependency_check, "本を、昨日の午後に【借りた】。", "読む", "泳ぐ"),
        (filters.make_dependency_check, "冷たい【麦茶】をごくごく飲む。", "水", "机"),
        (filters.make_ngram_check, "本を【借りた】。", "読む", "泳ぐ"),
    ],
)
def test_each_filter_removes_a_word_that_may_be_correct(make_context, make_check, line, removed_word, retained_word):
    context = make_context(line)
    check = make_check(context)
    assert check(make_candidate(context, removed_word))
    assert check(make_candidate(context, retained_word)) is None


def test_the_same_word_filter_removes_another_reading_of_the_key(make_context):
    context = make_context("次の【角】を曲がる。", "reading")
    homograph = next(entry for entry in context.resources.lexicon.find_by_form("角") if entry.reading == "つの")
    assert filters.make_same_word_check(context)(Candidate(homograph, "つの", 0.0))


@pytest.mark.parametrize(("filter_logic", "expected_texts"), [("or", []), ("and", ["読んだ"])])
def test_filter_logic_combines_the_corpus_filters(make_context, filter_logic, expected_texts):
    context = replace(make_context("本を、昨日の午後に【借りた】。"), options=Options(filter_logic=filter_logic))
    method = METHODS["jiang-lee", "vocabulary"]
    passed = filters.filter_candidates(context, [make_candidate(context, "読む")], method.filters)
    assert [candidate.text for candidate in passed] == expected_texts


@pytest.mark.parametrize("model_filter", [filter_by_pll, filter_by_ambiguity])
def test_a_model_filter_removes_a_word_that_fits_the_sentence(make_context, model_filter):
    context = make_context("喫茶店で【紅茶】を飲みます。")
    passed = model_filter(context, [make_candidate(context, word) for word in ("コーヒー", "地図")])
    assert [candidate.text for candidate in passed] == ["地図"]
