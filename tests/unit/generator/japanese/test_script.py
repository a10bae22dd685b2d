import pytest

from generator.japanese.script import get_trailing_hiragana, split_okurigana


@pytest.mark.parametrize(
    ("text", "stem", "okurigana", "trailing_hiragana"),
    [
        ("食べる", "食", "べる", "べる"),
        ("取り消す", "取り消", "す", "す"),
        ("学校", "学校", "", ""),
        ("消しゴム", "消", "しゴム", ""),
        ("サボる", "サボる", "", "る"),
    ],
)
def test_okurigana_follows_the_last_kanji_and_trailing_hiragana_needs_none(text, stem, okurigana, trailing_hiragana):
    assert split_okurigana(text) == (stem, okurigana)
    assert get_trailing_hiragana(text) == trailing_hiragana
