import csv
import random
import subprocess
import sys

import pytest

from generator.corpus.sources import load_starter_sentences
from generator.japanese.phonology import is_phonotactically_valid
from generator.japanese.script import extract_kanji, has_kanji, is_hiragana
from generator.model import Question, Skipped
from generator.nlp.readings.homographs import collect_readings
from generator.options import TaughtWord


@pytest.fixture
def list_distractors(generate):
    def list_option_texts(line, kind, spares=20, **options):
        [question] = generate(line, spares=spares, kinds=(kind,), **options)
        return [choice.text for choice in question.distractors + question.spares]

    return list_option_texts


def test_a_compounds_distractors_are_two_errors_and_their_combination(generate):
    [question] = generate("意見を【統一】する。", kinds=("reading",))
    assert (question.focus, question.answer) == ("統一", "とういつ")
    one, other, both = sorted((choice.source for choice in question.distractors), key=lambda source: "+" in source)
    assert sorted(both.split("+")) == sorted([one, other])
    assert all(choice.feedback for choice in question.distractors)


def test_a_word_with_okurigana_gets_real_words_with_its_ending(generate):
    [question] = generate("切手を【集めて】います。", kinds=("reading",), spares=3)
    for choice in question.distractors + question.spares:
        assert (choice.source, choice.text[-2:], choice.lemma[-2:]) == ("real_word", "めて", "める")


@pytest.mark.parametrize(
    ("line", "kind", "valid"),
    [
        ("次の【角(かど)】を曲がる。", "reading", {"つの", "かく", "すみ"}),
        ("紙で【包んで】ください。", "reading", {"くるんで", "つつんで"}),
        ("【明日(あした)】は休みだ。", "reading", {"あす", "みょうにち"}),
        ("この【通り】は広い。", "reading", {"とうり"}),
        ("今日は【暖かい】。", "orthography", {"温かい"}),
        ("ラジオを【聞いて】いる。", "orthography", {"聴いて", "効いて", "利いて"}),
        ("【橋】を使う。", "orthography", {"箸", "端"}),
        ("息子は【十歳】です。", "orthography", {"十才"}),
        ("新しい【コンピューター】を買う。", "orthography", {"コンピュータ"}),
    ],
)
def test_no_valid_reading_or_spelling_is_offered(list_distractors, line, kind, valid):
    assert valid.isdisjoint(list_distractors(line, kind))


def test_listed_variants_are_never_offered(test_data, list_distractors):
    with (test_data / "labelled/spellings.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert any(row["also_right"] for row in rows)
    for row in rows:
        assert set((row["also_right"] or "").split()).isdisjoint(list_distractors(row["sentence"], "orthography"))


def test_any_listed_word_gets_distinct_pronounceable_wrong_readings(generate, resources):
    words = random.Random(0).sample(
        [word for word in resources.lexicon.teachable if word.listed and extract_kanji(word.lemma)], 150
    )
    text = "\n".join(f"これは【｜{word.lemma}《{word.get_readings(word.lemma)[0]}》】です。" for word in words)
    questions = [outcome for outcome in generate(text, kinds=("reading",), spares=7) if isinstance(outcome, Question)]
    assert len(questions) >= 145
    for question in questions:
        texts = [choice.text for choice in question.distractors + question.spares]
        assert len({question.answer, *texts}) == len(texts) + 1
        assert all(is_hiragana(text) and is_phonotactically_valid(text) for text in texts)
        assert collect_readings(question.focus, resources.lexicon).isdisjoint(texts)


@pytest.mark.parametrize("kana", ["っか", "んか", "がっう", "かっ", "かゃく", "がっんこ", "がぷく", "こううう"])
def test_impossible_sound_sequences_are_invalid(kana):
    assert not is_phonotactically_valid(kana)


def test_spellings_use_only_known_kanji(generate, resources):
    [question] = generate(
        "【午後】は家にいます。", kinds=("orthography",), level="N5", words=(TaughtWord("牛肉"),), spares=20
    )
    assert (question.focus, question.answer) == ("ごご", "午後")
    choices = {choice.text: choice for choice in question.distractors + question.spares}
    untaught_kanji = set(extract_kanji("".join(choices))) - set("牛肉")
    assert {resources.lexicon.get_kanji(literal).level for literal in untaught_kanji} == {"N5"}
    assert any("invented" in choice.feedback for choice in choices.values())
    assert "牛後" in choices


def test_katakana_gets_look_alikes_and_long_marks(list_distractors):
    assert {"タクツー", "クタシー", "ククシー"} & set(list_distractors("【タクシー】に乗る。", "orthography"))
    assert {option[:2] == "Tー" for option in list_distractors("【Tシャツ】を着る。", "orthography")} == {False}
    assert "コヒー" in list_distractors("【コーヒー】を飲む。", "orthography")


@pytest.mark.parametrize(
    ("line", "kind", "code"),
    [
        ("【あめ】が ふる。", "orthography", "no_kanji"),
        ("【あめ】が ふる。", "reading", "no_kanji"),
        ("これは【辛い】です。", "reading", "unsettled_reading"),
    ],
)
def test_an_ambiguous_key_is_skipped(generate, line, kind, code):
    assert generate(line, kinds=(kind,))[0].code == code


def test_the_teachers_reading_may_cover_several_words(generate):
    assert generate("会議は【火よう日(かようび)】です。", kinds=("reading",))[0].answer == "かようび"


def test_no_furigana_shows_the_tested_kanji(generate):
    [question] = generate("【学校】で数学を習う。", kinds=("reading",), furigana="all")
    assert [span.reading for span in question.after_furigana] == ["なら"]


def test_reading_questions_load_no_model():
    script = """import sys
from generator import pipeline, options, resources
list(pipeline.generate("きのう、学校へ いきました。", options.Options(kinds=("reading",)), resources.Resources()))
assert "torch" not in sys.modules"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_chosen_words_key_is_a_reading_of_that_word_alone(generate, resources):
    sentences = ["パーティの進み具合は？", *random.Random(0).sample(load_starter_sentences(), 150)]
    questions = [
        outcome for outcome in generate("\n".join(sentences), kinds=("reading",)) if isinstance(outcome, Question)
    ]
    assert len(questions) > 100
    assert [
        question.focus
        for question in questions
        if question.answer not in collect_readings(question.focus, resources.lexicon)
    ] == []


@pytest.mark.parametrize(
    ("line", "variant"),
    [
        ("駅の【案内所】で聞く。", "あんないしょ"),
        ("【喫煙所(きつえんじょ)】は外です。", "きつえんしょ"),
        ("道の【反対側(はんたいがわ)】に渡る。", "はんたいかわ"),
        ("【何分(なんぷん)】かかりますか。", "なんふん"),
        ("【三階】に上がる。", "さんかい"),
        ("【旅行会社】に勤める。", "りょこうかいしゃ"),
    ],
)
def test_a_voicing_variant_in_real_use_is_never_offered(generate, line, variant):
    [question] = generate(line, kinds=("reading",), spares=20)
    assert variant not in [choice.text for choice in question.distractors + question.spares]


def test_every_n5_and_n4_word_with_okurigana_gets_a_reading_question(generate, resources):
    words = [
        f"{word.lemma}({word.lemma_reading})"
        for word in resources.lexicon.teachable
        if word.listed and word.level in ("N5", "N4") and has_kanji(word.lemma) and not has_kanji(word.lemma[-1])
    ]
    words += ["行った(いった)", "行って(いって)", "浴びました(あびました)", "死んだ(しんだ)"]
    outcomes = generate("\n".join(f"これは、【{word}】。" for word in words), kinds=("reading",), level="N5", spares=0)
    assert len(outcomes) == len(words) > 350
    assert [outcome.text for outcome in outcomes if isinstance(outcome, Skipped)] == []


def test_a_heteronym_in_the_stem_gets_its_own_furigana_or_none(generate):
    [question] = generate("これは市が毎年行っている【調査】です。", kinds=("reading",), furigana="all")
    furigana = {question.before[span.start : span.end]: span.reading for span in question.before_furigana}
    assert furigana["毎年"] == "まいとし"
    assert furigana.get("行") in ("おこな", None)
