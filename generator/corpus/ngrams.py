"""Trigram extraction, shared by counting and look-up."""

from collections.abc import Iterable, Iterator, Sequence

from generator.japanese.parts_of_speech import FUNCTION_CLASSES
from generator.japanese.tokenizer import Token
from generator.nlp.segmenter import Word

SENTENCE_BOUNDARY = "<S>"
_CONTENT_TAGS = {"名詞", "動詞", "形容詞", "形状詞", "副詞"}


def get_lemma_sequence(words: Iterable[Word]) -> list[str]:
    """Return the lemmas of `words` without function words, so that a trigram tests meaning and not syntax."""
    return [word.lemma for word in words if word.part_of_speech not in FUNCTION_CLASSES]


def iter_token_trigrams(tokens: Sequence[Token]) -> Iterator[str]:
    """Yield the surface trigrams with at least two content words. Spaces are omitted, because tokenizers differ."""
    for trigram in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if sum(token.pos_tags[0] in _CONTENT_TAGS for token in trigram) > 1:
            yield "".join(token.surface for token in trigram)
