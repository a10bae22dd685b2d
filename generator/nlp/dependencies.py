"""Dependencies between the content words of a sentence, parsed by GiNZA."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import spacy
from spacy.tokens import Doc

from generator.japanese.parts_of_speech import CONTENT_CLASSES
from generator.nlp.segmenter import Word

_GRAMMATICAL_RELATIONS = {"case", "aux", "punct", "mark"}


@dataclass(frozen=True, slots=True)
class Dependency:
    relation: str
    head: Word
    child: Word


class DependencyParser:
    def __init__(self) -> None:
        unused_components = ["ner", "morphologizer", "attribute_ruler", "compound_splitter", "bunsetu_recognizer"]
        # "strings" has 600,000 words, which are needed only for printing.
        self._ginza = spacy.load("ja_ginza", exclude=[*unused_components, "strings"])

    def parse(self, sentences: Sequence[Sequence[Word]]) -> Iterator[list[Dependency]]:
        """Yield the dependencies of each of `sentences`, with GiNZA's tokens mapped to their `Word`s."""
        texts = ("".join(word.text for word in words) for words in sentences)
        for words, document in zip(sentences, self._ginza.pipe(texts, batch_size=128), strict=True):
            yield list(_iter_dependencies(words, document))


def _iter_dependencies(words: Sequence[Word], document: Doc) -> Iterator[Dependency]:
    end_offsets = list(accumulate(len(word.text) for word in words))
    for token in document:
        head = words[bisect_right(end_offsets, token.head.idx)]
        child = words[bisect_right(end_offsets, token.idx)]
        relation = token.dep_.removesuffix("_bunsetu")
        links_content_words = {head.part_of_speech, child.part_of_speech} <= CONTENT_CLASSES
        if head is not child and links_content_words and relation not in _GRAMMATICAL_RELATIONS:
            yield Dependency(relation, head, child)
