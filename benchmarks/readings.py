"""The fraction of readings that are resolved, and the number of those that are incorrect.

python -m benchmarks.readings [--errors] [FILE.tsv]... The default is the shipped cases and the Wikipedia corpus.
"""

import json
import lzma
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, product
from pathlib import Path

from benchmarks.outside_data import get_outside_data_path
from benchmarks.reading_cases import DATA_DIRECTORY, ReadingCase, iter_adverbial_cases, read_cases, read_marked
from generator.japanese.script import extract_kanji, to_hiragana
from generator.nlp.readings.resolver import Reading
from generator.resources import Resources

SHOW_ERRORS = "--errors" in sys.argv
resources = Resources()


def report_marked_words(name: str, cases: Iterable[ReadingCase]) -> None:
    outcomes = [(case, read_marked(case.sentence, resources).resolved) for case in cases]
    resolved = [(case, reading) for case, reading in outcomes if reading]
    incorrect = [(case, reading) for case, reading in resolved if reading not in case.right_readings]
    if SHOW_ERRORS:
        print(*(f"wrong: {case.sentence} {reading}" for case, reading in incorrect), sep="\n")
    fraction = len(resolved) / len(outcomes)
    print(f"{name}: {len(resolved)} of {len(outcomes)} settled ({fraction:.1%}), {len(incorrect)} wrong")


def iter_corpus_readings(tokens: list[list[str]]) -> Iterator[tuple[str, Reading, set[str]]]:
    """Yield the sentence, the resolver's reading and the corpus's readings for each JLPT-listed word with kanji.

    A word is omitted unless both of its ends are boundaries of `tokens`, the corpus's (surface, kana) pairs.
    """
    text = "".join(surface for surface, _ in tokens)
    offsets = accumulate((len(surface) for surface, _ in tokens), initial=0)
    index_by_offset = {offset: index for index, offset in enumerate(offsets)}
    words = resources.segmenter.segment(text)
    listed_spans = {
        (word.start, word.end) for word in words if word.entry and word.entry.listed and extract_kanji(word.text)
    }
    for reading in resources.reading_resolver.resolve(text, words):
        span = (reading.start, reading.end)
        if span in listed_spans and all(offset in index_by_offset for offset in span):
            word_tokens = tokens[index_by_offset[reading.start] : index_by_offset[reading.end]]
            alternatives = (to_hiragana(kana).split("/") for _, kana in word_tokens)
            yield text, reading, set(map("".join, product(*alternatives)))


def report_wikipedia_readings() -> None:
    """Print the accuracy on the Wikipedia corpus. The even sentences were read while the rules were written."""
    path = get_outside_data_path("labelled/wikipedia_readings.jsonl.xz")
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        sentences = [json.loads(line)["tokens"] for line in lines]
    for name, split in {"even": sentences[::2], "odd": sentences[1::2]}.items():
        counts: Counter[str] = Counter()
        for text, reading, expected_readings in chain.from_iterable(map(iter_corpus_readings, split)):
            counts["total"] += 1
            if reading.right:
                counts["resolved"] += 1
            if reading.resolved in expected_readings:
                counts["first_matches"] += 1
            if not expected_readings.isdisjoint(reading.right):
                counts["any_matches"] += 1
            if SHOW_ERRORS and name == "even" and reading.right and reading.resolved not in expected_readings:
                excerpt = text[max(0, reading.start - 4) : reading.end + 3]
                print("wrong", text[reading.start : reading.end], reading.resolved, *expected_readings, excerpt)
        print(
            f"Wikipedia, {name} sentences: {counts['resolved'] / counts['total']:.1%} of {counts['total']} settled; "
            f"the corpus has our first reading in {counts['first_matches'] / counts['resolved']:.2%} of those, "
            f"and one that we call right in {counts['any_matches'] / counts['resolved']:.2%}"
        )


if __name__ == "__main__":
    paths = [Path(name) for name in sys.argv[1:] if not name.startswith("--")]
    for path in paths or [DATA_DIRECTORY / f"{name}.tsv" for name in ("heteronyms", "numerals", "readings")]:
        report_marked_words(path.name, read_cases(path))
    if not paths:
        report_marked_words("Nouns after adverbials", iter_adverbial_cases(resources.lexicon))
        report_wikipedia_readings()
