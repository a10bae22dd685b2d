import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.japanese.numerals import get_count_readings


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("十本", "じゅっぽん じっぽん"),
        ("６００匹", "ろっぴゃっぴき"),
        ("何杯", "なんばい"),
        ("14日", "じゅうよっか"),
        ("12人", "じゅうににん"),
        ("二十四時間", "にじゅうよじかん"),
        ("二〇二四年", "にせんにじゅうよねん"),
        ("1万3000円", "いちまんさんぜんえん"),
        ("一千万人", "いっせんまんにん"),
        ("1.5キロ", "いってんごきろ"),
        ("二三日", ""),
        ("10つ", ""),
        ("一緒", ""),
    ],
)
def test_number_with_counter_has_expected_readings(text, expected):
    assert get_count_readings(text) == expected.split()


@given(st.integers(1, 9999), st.sampled_from(["本", "分", "日", "円", "歳", "回", ""]))
def test_kanji_and_arabic_numerals_have_equal_readings(number, counter):
    kanji = ""
    for digit, unit in zip(f"{number:04}", ["千", "百", "十", ""], strict=True):
        if digit == "1" and unit:
            kanji += unit
        elif digit != "0":
            kanji += "〇一二三四五六七八九"[int(digit)] + unit
    assert get_count_readings(kanji + counter) == get_count_readings(f"{number:,}{counter}") != []
