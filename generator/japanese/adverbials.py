"""The boundary after an expression of time, frequency or quantity that is used as an adverb.

No particle marks it, so both tokenizers parse the next noun as a suffix: 毎晩酒 is parsed like 日本酒. Such an
expression takes only a closed class of suffixes, and any other noun after it starts a new phrase.
"""

import re
from collections.abc import Sequence

from generator.japanese.numerals import NUMERAL
from generator.japanese.tokenizer import Token

_QUANTITY = f"(?:{NUMERAL}|[何数半幾])"
_MAX_EXPRESSION_TOKENS = 4

# Only the suffixes that are also free nouns are listed.
_DURATION_SUFFIXES = "中間後分内頃目代生物組半号用式"
_ADVERBIAL_NOUN_SUFFIXES = "中分頃号用"
# The end of an expression, and the suffixes that it takes. The first match applies.
_EXPRESSIONS = tuple(
    (re.compile(f"(?:{pattern})$"), suffixes)
    for pattern, suffixes in (
        ("毎年", "末度"),
        ("毎[週月]", "末"),
        ("毎[日朝晩夜回度]|毎時間|[時度日月年少]々", ""),
        (f"{_QUANTITY}[回度]", "目分後中"),
        ("[日晩年週月朝夜前後]中|[週月年]末", "分"),
        (f"{NUMERAL}年", f"{_DURATION_SUFFIXES}末度"),
        (f"{NUMERAL}(?:月|世紀)", f"{_DURATION_SUFFIXES}末"),
        (f"{_QUANTITY}(?:[日週年月晩泊分秒時]|[かヶカケヵ箇]月)間?半?", _DURATION_SUFFIXES),
        ("[今来昨去前翌]年", f"{_ADVERBIAL_NOUN_SUFFIXES}末内度"),
        ("[今来先前翌][週月]", f"{_ADVERBIAL_NOUN_SUFFIXES}末内"),
    )
)
# These counters also form compounds with longer nouns, as in 三人部屋.
_OBJECT_COUNT = re.compile(f"{_QUANTITY}[つ人個本杯匹枚冊台軒]$")
_OBJECT_COUNT_SUFFIXES = "目分中組用前"


def get_adverbial_suffixes(preceding: Sequence[Token], next_text: str) -> str | None:
    """Return the suffixes that the adverbial at the end of `preceding` takes, or None if there is no adverbial."""
    text = "".join([token.surface for token in preceding[-_MAX_EXPRESSION_TOKENS:]])
    for pattern, suffixes in _EXPRESSIONS:
        if pattern.search(text):
            return suffixes
    if len(next_text) == 1 and _OBJECT_COUNT.search(text):
        return _OBJECT_COUNT_SUFFIXES
    if preceding[-1].pos_tags[0] == "副詞":
        return ""
    return _ADVERBIAL_NOUN_SUFFIXES if preceding[-1].pos_tags[2] == "副詞可能" else None


def starts_phrase(preceding: Sequence[Token], next_text: str) -> bool:
    """Return whether `preceding` ends in an adverbial of which `next_text` cannot be a suffix."""
    suffixes = get_adverbial_suffixes(preceding, next_text)
    return suffixes is not None and (len(next_text) > 1 or next_text not in suffixes)
