import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("written", "expected_prefix"),
    [
        ("あめが ふって います。", "雨が降っています。"),
        ("あめを なめて います。", "飴を"),
        ("としょかんでほんをかりました。", "図書館で本を借りました。"),
        ("きょうは とても あついですね。", "今日はとても暑いですね。"),
        ("会議の資料をじゅんびしておいた。", "会議の資料を準備しておいた。"),
        ("彼にとっては大きな問題かもしれない。", "彼にとっては大きな問題かもしれない。"),
    ],
)
def test_kana_is_converted_to_standard_spelling(resources, written, expected_prefix):
    words = resources.kana_converter.convert(written, reranker=resources.score_gap_fillers)
    assert "".join(word.text for word in words).startswith(expected_prefix)


def test_offsets_refer_to_the_original_text(resources):
    text = "あたらしい かさを かいました。"
    surfaces = {word.lemma: text[word.start : word.end] for word in resources.kana_converter.convert(text)}
    assert (surfaces["傘"], surfaces["買う"]) == ("かさ", "かいました")


def test_list_spellings_returns_the_homophones(resources):
    assert {"暑い", "熱い", "厚い"} <= set(resources.kana_converter.list_spellings("この ほんは ", "あつい", "です。"))


@given(st.text("あいかがしたてとのはまんっょ本 。ー1", min_size=2, max_size=25), st.integers(0, 20))
def test_words_are_ordered_and_cover_any_text(resources, text, start):
    start = min(start, len(text) - 2)
    words = resources.kana_converter.convert(text, (start, start + 2))
    starts = [word.start for word in words]
    assert starts == sorted(starts)
    assert all(0 <= word.start <= word.end <= len(text) for word in words)
    covered_offsets = {offset for word in words for offset in range(word.start, word.end)}
    assert covered_offsets >= {offset for offset, character in enumerate(text) if not character.isspace()}
