"""Sentence boundaries in Japanese text."""

import re
from collections.abc import Container

TERMINATORS = "。！？"
TERMINATORS_WITH_ASCII = f"{TERMINATORS}!?"

_CLOSING_BRACKETS = {"「": "」", "『": "』", "（": "）", "(": ")"}
_TERMINATOR_OR_BRACKET = re.compile(rf"[{TERMINATORS_WITH_ASCII}]+\s*|[「『（(」』）)]")
_SENTENCE_END = re.compile(rf"[{TERMINATORS_WITH_ASCII}．][」』）)】]*$|[」』…]$|[^\d\sA-Za-z]\.$")
_TERMINATED_RUN = re.compile(rf"[^{TERMINATORS}\n]+[{TERMINATORS}]*[」』）]*")


def ends_sentence(text: str) -> bool:
    """Return whether `text` ends with a terminator, a closing quotation mark or an ellipsis."""
    return _SENTENCE_END.search(text[-8:]) is not None


def find_sentence_spans(text: str, unbreakable_offsets: Container[int] = ()) -> list[tuple[int, int]]:
    """Return the start and end of each sentence of `text`, without trailing whitespace.

    A terminator ends no sentence inside a pair of brackets or at one of `unbreakable_offsets`.
    """
    ends: list[int] = []
    open_brackets: list[tuple[str, int]] = []  # the expected closing bracket, and `len(ends)` at the opening one
    for match in _TERMINATOR_OR_BRACKET.finditer(text):
        token = match[0]
        if token in _CLOSING_BRACKETS:
            open_brackets.append((_CLOSING_BRACKETS[token], len(ends)))
        elif token in _CLOSING_BRACKETS.values():
            if open_brackets and open_brackets[-1][0] == token:
                _, end_count = open_brackets.pop()
                del ends[end_count:]
        elif match.end() not in unbreakable_offsets:
            ends.append(match.end())
    spans = zip([0, *ends], [*ends, len(text)], strict=True)
    return [(start, start + len(text[start:end].rstrip())) for start, end in spans if start < end]


def split_at_terminators(text: str) -> list[str]:
    """Split `text` at line breaks and after terminators, even inside brackets. Closing brackets stay attached."""
    return _TERMINATED_RUN.findall(text)


def find_enclosing_sentence(text: str, start: int, end: int) -> tuple[int, int]:
    """Return the span between the nearest terminators or line breaks on each side of `text[start:end]`."""
    delimiters = f"{TERMINATORS}\n"
    sentence_start = max(text.rfind(delimiter, 0, start) for delimiter in delimiters) + 1
    offsets = (text.find(delimiter, end) for delimiter in delimiters)
    return sentence_start, min((offset + 1 for offset in offsets if offset >= 0), default=len(text))
