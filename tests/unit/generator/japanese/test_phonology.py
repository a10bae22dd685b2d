import pytest

from generator.japanese.phonology import get_other_voicings, get_rendaku_forms, remove_voicing_and_length


@pytest.mark.parametrize(("mora", "expected"), [("か", "が"), ("ば", "はぱ"), ("じ", "しち"), ("な", "")])
def test_other_voicings_are_those_of_the_same_series(mora, expected):
    assert get_other_voicings(mora) == list(expected)


@pytest.mark.parametrize(
    ("reading", "expected"),
    [("かみ", {"がみ"}), ("ほん", {"ぼん", "ぽん"}), ("ちから", {"ぢから", "じから"}), ("がく", set()), ("", set())],
)
def test_rendaku_voices_the_first_mora(reading, expected):
    assert get_rendaku_forms(reading) == expected


@pytest.mark.parametrize(("kana", "expected"), [("がっこう", "かこ"), ("はなぢ", "はなち"), ("ぱーてぃー", "はてぃ")])
def test_voicing_and_length_are_removed(kana, expected):
    assert remove_voicing_and_length(kana) == expected
