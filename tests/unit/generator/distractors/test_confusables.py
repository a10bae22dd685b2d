import pytest

from generator.content.confusable_words import list_senses
from generator.japanese.script import extract_kanji, has_kanji
from generator.resources import Resources

CLUED_LINE = "台風で海の【波】が高くなっています。"


def test_the_distractors_are_words_of_the_keys_row(generate, resources):
    [question] = generate(CLUED_LINE)
    senses = list_senses(resources.lexicon.find("波"), resources.lexicon)
    row = {item.entry.lemma for sense in senses for item in sense.confusables}
    assert {choice.lemma for choice in question.distractors} < row
    assert [choice.source for choice in question.distractors] == ["confusable"] * 3
    assert not question.hint
    assert not any(choice.warning for choice in question.distractors)


def test_an_open_sentence_gets_a_hint_and_no_padding(generate):
    [question] = generate("わたしは【りんご】が好きです。")
    assert (question.stem[-1], question.source) == ("［apple］", "わたしは【りんご＝apple】が好きです。")
    assert "added_hint" in [warning.code for warning in question.warnings]
    assert [choice.source for choice in question.distractors] == ["confusable"] * 3


def test_a_teachers_hint_is_kept_without_a_warning(generate):
    [question] = generate("わたしは【りんご＝red fruit】が好きです。")
    assert question.hint == "red fruit"
    assert "added_hint" not in [warning.code for warning in question.warnings]


def test_the_first_spare_is_a_near_miss_with_a_warning(generate):
    lines = [
        CLUED_LINE,
        "玄関で靴を【脱いで】ください。",
        "他国の内政に【干渉】すべきではない。",
        "地震の【対策】を立てる。",
    ]
    near_miss_flags = [
        [bool(spare.warning) and spare.source == "confusable" for spare in question.spares]
        for question in generate("\n".join(lines), spares=7)
    ]
    assert {flags[0] for flags in near_miss_flags if any(flags)} == {True}


def test_an_interchangeable_word_is_never_offered(generate):
    [question] = generate("【突然】雨が降り出した。", spares=20)
    lemmas = {choice.lemma for choice in question.distractors + question.spares}
    assert len(lemmas) > 7
    assert lemmas.isdisjoint({"急に", "いきなり", "不意に"})


def test_a_key_in_hiragana_is_not_the_only_option_without_kanji(generate):
    [question] = generate("サッカーの試合で足に【けが】をした。")
    assert [has_kanji(option.text) for option in question.options] == [False] * 4


@pytest.mark.parametrize("seed", range(3))
def test_the_key_does_not_share_a_kanji_with_every_option(generate, seed):
    [question] = generate("来週のホテルはもう【予約】してあります。", seed=seed)
    assert any(set(extract_kanji(choice.text)).isdisjoint("予約") for choice in question.distractors)


def test_a_key_outside_the_table_gets_distractors_from_the_search(generate, resources):
    [question] = generate("火山が【噴煙】を上げている。")
    assert not list_senses(resources.lexicon.find(question.lemma), resources.lexicon)
    assert "confusable" not in [choice.source for choice in question.distractors]


def test_the_parser_is_not_needed_if_the_corpus_has_no_candidate_with_a_word_of_the_sentence(generate, monkeypatch):
    monkeypatch.setattr(Resources, "parser", property(lambda _: pytest.fail("the sentence was parsed")))
    [question] = generate("他国の内政に【干渉】すべきではない。")
    assert question.answer == "干渉"


def test_a_spelling_has_no_kanji_far_above_the_words_level(generate, resources):
    [question] = generate("駅で【切符】を買う。", kinds=("orthography",), spares=7)
    literals = {literal for choice in question.distractors + question.spares for literal in extract_kanji(choice.text)}
    assert {resources.lexicon.get_kanji(literal).level for literal in literals - set("切符")} <= {"N5", "N4"}
