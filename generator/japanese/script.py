"""Classification, conversion and splitting of text by script: kanji, hiragana and katakana."""

import re
from enum import Enum

HIRAGANA = "ぁ-ゖゝゞ"
KATAKANA = "ァ-ヺヽヾ"
KANJI = "々〆\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
JAPANESE = f"{HIRAGANA}{KATAKANA}ー{KANJI}"

_HIRAGANA = re.compile(f"[{HIRAGANA}]")
_KATAKANA = re.compile(f"[{KATAKANA}]")
_KANJI = re.compile(f"[{KANJI}]")
_JAPANESE = re.compile(f"[{JAPANESE}]")
_ONLY_HIRAGANA = re.compile(f"[{HIRAGANA}][{HIRAGANA}ー]*")
_TRAILING_HIRAGANA = re.compile(f"[{HIRAGANA}]+$")
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_MAX_KANA_TEXT_KANJI_RATIO = 0.18  # kanji per hiragana


class Script(Enum):
    KANJI = "kanji"
    KATAKANA = "katakana"
    HIRAGANA = "hiragana"
    OTHER = "other"


def detect_script(word: str) -> Script:
    """Return the first of kanji, katakana and hiragana that occurs in `word`: kanji for 食べる, katakana for サボる."""
    if _KANJI.search(word):
        return Script.KANJI
    if _KATAKANA.search(word):
        return Script.KATAKANA
    return Script.HIRAGANA if _HIRAGANA.search(word) else Script.OTHER


def extract_kanji(text: str) -> list[str]:
    return _KANJI.findall(text)


def has_kanji(text: str) -> bool:
    return _KANJI.search(text) is not None


def count_hiragana(text: str) -> int:
    return len(_HIRAGANA.findall(text))


def count_japanese(text: str) -> int:
    return len(_JAPANESE.findall(text))


def is_kana_text(text: str) -> bool:
    """Return whether `text` has as few kanji as a text for beginners. Ordinary text has one per two hiragana."""
    return len(extract_kanji(text)) < _MAX_KANA_TEXT_KANJI_RATIO * count_hiragana(text)


def to_hiragana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


def is_hiragana(text: str) -> bool:
    return _ONLY_HIRAGANA.fullmatch(text) is not None


def split_okurigana(text: str) -> tuple[str, str]:
    """Split `text` after its last kanji: 食 and べる. A `text` without kanji has no okurigana."""
    kanji = extract_kanji(text)
    stem_length = text.rindex(kanji[-1]) + 1 if kanji else len(text)
    return text[:stem_length], text[stem_length:]


def get_trailing_hiragana(text: str) -> str:
    """Return the hiragana at the end of `text`, whatever precedes them: る for サボる, and "" for 消しゴム."""
    match = _TRAILING_HIRAGANA.search(text)
    return match[0] if match else ""
