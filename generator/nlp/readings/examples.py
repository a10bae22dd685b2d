"""The table of example phrases for each reading of a heteronym, and its compiled form."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import msgspec

from generator.lexicon.store import Lexicon
from generator.nlp.readings.contexts import Context, ExampleSet, extract_context
from generator.nlp.readings.spans import WordSpan
from generator.nlp.segmenter import WordSegmenter
from generator.storage.tsv import read_table

_TABLE_FILE = "examples.tsv"
_COMPILED_FILE = "contexts.msgpack"


class Example(NamedTuple):
    spelling: str  # in the dictionary form
    reading: str
    span: WordSpan


def compute_table_digest() -> str:
    return hashlib.sha256(files(str(__package__)).joinpath(_TABLE_FILE).read_bytes()).hexdigest()[:12]


def read_examples(segmenter: WordSegmenter) -> Iterator[Example]:
    for spelling, reading, *phrases in read_table(__package__, _TABLE_FILE):
        for phrase in phrases:
            start, end = phrase.index("【"), phrase.index("】") - 1
            words = segmenter.segment(phrase.replace("【", "").replace("】", ""), (start, end))
            indices = [index for index, word in enumerate(words) if word.start < end and word.end > start]
            yield Example(spelling, reading, WordSpan(words, indices[0], indices[-1] + 1))


def compile_examples(directory: Path, segmenter: WordSegmenter) -> None:
    contexts: dict[str, dict[str, list[Context]]] = defaultdict(lambda: defaultdict(list))
    for example in read_examples(segmenter):
        contexts[example.spelling][example.reading].append(extract_context(example.span))
    (directory / _COMPILED_FILE).write_bytes(msgspec.msgpack.encode(contexts))


class ExampleStore:
    def __init__(self, directory: Path, lexicon: Lexicon) -> None:
        self._encoded = msgspec.msgpack.decode((directory / _COMPILED_FILE).read_bytes(), type=dict[str, msgspec.Raw])
        self._lexicon = lexicon
        self.get_examples = lru_cache(maxsize=128)(self._load_examples)

    def _load_examples(self, spelling: str) -> dict[str, ExampleSet]:
        """Return the examples of `spelling` by reading; empty if it is not in the table."""
        if spelling not in self._encoded:
            return {}
        contexts = msgspec.msgpack.decode(self._encoded[spelling], type=dict[str, list[Context]])
        return {reading: ExampleSet(examples, self._lexicon) for reading, examples in contexts.items()}
