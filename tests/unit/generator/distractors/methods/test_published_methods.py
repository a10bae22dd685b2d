import csv

import pytest

from generator.distractors.methods.registry import METHODS
from generator.errors import InputError
from generator.intake.files import read_file
from generator.japanese.script import extract_kanji, is_hiragana
from generator.model import Question
from generator.options import METHOD_KINDS, Options
from generator.pipeline import generate


@pytest.fixture
def generate_one(resources):
    def generate_outcome(line, **options):
        [outcome] = generate(line, Options(spares=0, **options), resources)
        return outcome

    return generate_outcome


def test_the_registry_has_exactly_the_methods_that_options_accept():
    published = {(method, kind) for method, kinds in METHOD_KINDS.items() for kind in kinds if method != "default"}
    assert set(METHODS) == published | {("default", "vocabulary")}
    with pytest.raises(InputError, match="only these kinds"):
        Options(method="cadgs", kinds=("reading",))


@pytest.mark.parametrize("method", ["jiang-lee", "cadgs", "andersson"])
def test_a_published_method_uses_three_criteria_and_adds_the_baseline_warning(generate_one, method):
    question = generate_one("彼女は昨日、長い手紙を【書いた】。", method=method)
    assert len({choice.source for choice in question.distractors}) == 3
    assert all(choice.text[-1] in "ただ" for choice in question.distractors)
    assert [warning.code for warning in question.warnings] == ["baseline"]


@pytest.mark.parametrize("method", ["jiang-lee", "andersson"])
def test_every_sentence_of_the_cadgs_paper_gives_a_question(test_data, resources, method):
    path = test_data / "cadgs/sentences.csv"
    expected_answers = [row["target"] for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines())]
    outcomes = generate(read_file(path.name, path.read_bytes()), Options(method=method, spares=0), resources)
    assert [outcome.answer for outcome in outcomes if isinstance(outcome, Question)] == expected_answers


def test_anderssons_reading_question_underlines_the_word_as_written(generate_one):
    question = generate_one("みんなで楽しく【踊った】。", method="andersson", kinds=("reading",))
    assert (question.focus, question.answer, question.sentence) == ("踊った", "おどった", "みんなで楽しく踊った。")
    assert all(is_hiragana(option.text) for option in question.options)


def test_anderssons_orthography_question_underlines_the_word_in_hiragana(generate_one):
    question = generate_one("バスが五分【遅れた】。", method="andersson", kinds=("orthography",))
    assert (question.focus, question.answer) == ("おくれた", "遅れた")
    assert all(extract_kanji(option.text) for option in question.options)
    [invented] = (choice for choice in question.distractors if choice.source == "phono_semantic")
    assert invented.text[1:] == "れた"


@pytest.mark.parametrize(
    ("line", "kind", "code"),
    [
        ("これは【辛い】です。", "reading", "unsettled_reading"),
        ("【あめ】が ふる。", "orthography", "no_kanji"),
    ],
)
def test_a_word_with_an_uncertain_reading_or_spelling_is_skipped(generate_one, line, kind, code):
    assert generate_one(line, method="andersson", kinds=(kind,)).code == code


def test_anderssons_words_stay_within_the_level(generate_one, resources):
    question = generate_one("毎朝、電車で【学校】へ行く。", method="andersson", level="N5")
    assert len(question.distractors) == 3
    for choice in question.distractors:
        assert "N5" in [entry.level for entry in resources.lexicon.find_by_form(choice.lemma)]
