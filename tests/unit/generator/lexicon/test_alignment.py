import pytest

from generator.lexicon.alignment import align_reading


@pytest.mark.parametrize(
    ("text", "kana", "expected"),
    [
        ("食べました", "たべました", "食:た"),
        ("お母さん", "おかあさん", "母:かあ"),
        ("好き嫌い", "すききらい", "好:す 嫌:きら"),
        ("物の怪", "もののけ", "物:もの 怪:け"),
        ("今日", "きょう", "今日:きょう"),
        ("流石に", "さすが", "流石に:さすが"),
    ],
)
def test_furigana_is_aligned_with_its_kanji(resources, text, kana, expected):
    spans = align_reading(text, kana, resources.lexicon)
    assert " ".join(f"{text[span.start : span.end]}:{span.reading}" for span in spans) == expected
