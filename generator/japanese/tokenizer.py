"""Adapter for fugashi and UniDic, which converts their nodes to `Token`s."""

import re
from collections.abc import Collection
from typing import NamedTuple

import fugashi

from generator.japanese.script import to_hiragana

_MAX_CACHE_SIZE = 50_000
_VARIATION_SELECTOR = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# Official kanji forms that the dictionaries contain only as their common variants.
_TO_COMMON_VARIANTS = str.maketrans("𠮟𠮷塡剝頰", "叱吉填剥頬")


_TokenFields = tuple[str, tuple[str, str, str], str, str, str, str, str]  # a `Token` without its offsets


class Token(NamedTuple):
    start: int  # offset in the original text
    end: int
    surface: str  # as the dictionaries spell it
    pos_tags: tuple[str, str, str]  # UniDic's part of speech, from coarse to fine
    form: str  # UniDic's name for the inflected form, or *
    reading: str  # in hiragana; empty for an unknown word
    dictionary_form: str  # the dictionary form in the text's own spelling
    dictionary_reading: str
    lemma: str  # UniDic's headword, which may have other kanji (帰る is under 返る)


class Tokenizer:
    def __init__(self) -> None:
        self._tagger = fugashi.Tagger()  # uses the full UniDic if it is installed
        self._fields_cache: dict[tuple[str, str], _TokenFields] = {}

    def tokenize(self, text: str, breaks: Collection[int] = (), start: int = 0) -> list[Token]:
        """Split `text[start:]`. No token crosses a space or an offset in `breaks`."""
        mecab_input, offsets = _prepare_input(text, breaks, start)
        tokens = []
        position = 0
        for node in self._tagger(mecab_input):
            node_start = position + len(node.white_space)
            position = node_start + len(node.surface)
            # Parsing a node's features is slower than tokenizing, and most nodes recur.
            key = (node.surface, node.feature_raw)
            if key not in self._fields_cache:
                if len(self._fields_cache) > _MAX_CACHE_SIZE:
                    self._fields_cache.clear()
                self._fields_cache[key] = _extract_fields(node)
            tokens.append(Token(offsets[node_start], offsets[position], *self._fields_cache[key]))
        return tokens


def _extract_fields(node: fugashi.Node) -> _TokenFields:
    feature = node.feature
    return (
        node.surface,
        (feature.pos1, feature.pos2, feature.pos3),
        feature.cForm or "*",
        to_hiragana(feature.kana or ""),
        feature.orthBase or node.surface,
        to_hiragana(feature.kanaBase or ""),
        (feature.lemma or node.surface).partition("-")[0],  # コーヒー-coffee
    )


def _prepare_input(text: str, breaks: Collection[int], start: int) -> tuple[str, list[int]]:
    """Return the input for MeCab, and the offset in `text` of each of its characters and of its end."""
    characters = []
    offsets = []
    for offset, character in enumerate(text[start:].translate(_TO_COMMON_VARIANTS), start):
        if offset in breaks:
            characters.append(" ")
            offsets.append(offset)
        if not _VARIATION_SELECTOR.match(character):
            characters.append(" " if character.isspace() or character == "\0" else character)
            offsets.append(offset)
    return "".join(characters), [*offsets, len(text)]
