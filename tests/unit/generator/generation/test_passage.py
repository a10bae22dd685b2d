from itertools import pairwise

import pytest

from exporters import html
from exporters.items import group_into_items
from generator.errors import InputError
from generator.pipeline import collect

PASSAGE = (
    "日曜日に家族と山へ出かけた。朝は晴れていたが、昼過ぎから急に雨が降り出した。"
    "傘を持っていなかったので、大きな木の下で雨がやむのを待った。\n"
    "夕方、ぬれた服のまま電車に乗って帰った。次の日、弟は風邪をひいて学校を休んだ。"
)


def test_blanks_are_spread_over_the_passage_and_no_stem_shows_a_key(generate):
    bank = collect("", generate(PASSAGE, passage=True, count=3))
    spans = [question.passage for question in bank.questions]
    assert [PASSAGE[span.start : span.end] for span in spans] == [question.answer for question in bank.questions]
    assert {span.text for span in spans} == {PASSAGE}
    assert all(later.start - earlier.end >= 10 for earlier, later in pairwise(spans))
    assert spans[-1].start - spans[0].start > len(PASSAGE) / 2
    items = list(group_into_items(bank, lambda _: False))
    assert len(items) == 3
    for number, item in enumerate(items, start=1):
        stem = html.render_stem(item) + item.name
        assert f"({number}) " in stem
        assert "（　3　）" in stem
        assert not any(other.answer in stem for other in bank.questions)


def test_a_marked_passage_tests_only_its_marks_and_keeps_speaker_names(generate):
    text = "Ａ：寒いですね。\nＢ：ええ。【毛布】を持ってきましょうか。"
    [question] = collect("", generate(text, passage=True, kinds=("reading",))).questions
    assert question.passage.text == text.replace("【", "").replace("】", "")


def test_spans_are_correct_in_a_passage_rewritten_in_kana(generate):
    bank = collect("", generate(PASSAGE.replace("電車", "【電車】"), passage=True, kinds=("reading",), furigana="kana"))
    [span] = (question.passage for question in bank.questions)
    assert span.text[span.start : span.end] == "でんしゃ"
    assert "ふくのまま<u>電車</u>(1)にのって" in html.render_stem(next(group_into_items(bank)))


def test_a_passage_over_the_length_limit_is_rejected(generate):
    with pytest.raises(InputError, match="3,000"):
        generate("\n".join([PASSAGE] * 30), passage=True)
