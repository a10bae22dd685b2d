import unicodedata

import pytest

from generator.errors import InputError
from generator.intake.text import MAX_CHARACTERS, normalize_text

LINES = ["日曜日にデパートで【かばん】を買いました。", "西から長い手紙が届いた。"]
TEXT = "\n".join(LINES) + "\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp932"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        unicodedata.normalize("NFD", TEXT).encode(),
        TEXT.replace("デパート", "ﾃﾞﾊﾟｰﾄ").replace("。", "｡").encode(),
        TEXT.replace("日", "\u2f47").replace("長", "\u2ed1").replace("西", "\u2ec4").encode(),
        TEXT.replace("手紙", "手\u200b紙\0").encode(),
        TEXT.replace("。", "．").encode(),
        ("第3課　語彙クイズ\n\n" + TEXT.replace("\n", "\n\n")).encode(),
    ],
)
def test_encodings_and_character_variants_give_the_same_sentences(read_markup, data):
    assert read_markup(data) == LINES


def test_normalization_preserves_visible_differences():
    text = "①（　）～ＡＢ１𠮟\ufa19葛\U000e0100"
    assert normalize_text(text) == text


@pytest.mark.parametrize(
    ("data", "expected_error"),
    [
        (b"", "empty"),
        (" \n　\n".encode(), "empty"),
        (b"This is English.", "not Japanese"),
        ("我们今天去图书馆看书。".encode(), "Japanese"),
        (TEXT.encode().decode("cp932", "replace").encode(), "encoding"),
        (TEXT.encode("cp932").decode("latin-1").encode(), "encoding"),
        (("あ" * (MAX_CHARACTERS + 1)).encode(), "too long"),
        (("雨だ。\n" * 2001).encode(), "2,000 sentences"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_text_is_rejected_with_its_cause(read_markup, data, expected_error):
    with pytest.raises(InputError, match=expected_error):
        read_markup(data)
