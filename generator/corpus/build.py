"""A corpus build: split into shards, count each, merge. Each stage is saved on disk, so a build can resume."""

import hashlib
import math
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import batched
from pathlib import Path
from typing import Literal

import msgspec
from tqdm import tqdm

from generator.corpus import sources
from generator.corpus.merge import merge_shards
from generator.corpus.shards import TRAINING_TEXT, Parse, count_shard
from generator.errors import InputError
from generator.lexicon.store import Lexicon
from generator.nlp.segmenter import WordSegmenter
from generator.storage.build_cache import build_once
from generator.storage.data_version import DATA_VERSION

_SHARD_SENTENCE_COUNT = 2_000  # takes seconds, so a teacher's job never waits long behind a shard
_MIN_WEB_NGRAM_COUNT = 100  # the cut-off of the Nihongo Web Corpus list that Andersson used


@dataclass(frozen=True, kw_only=True)
class CorpusSpec:
    files: tuple[Path, ...]
    parse_limit: int | None = None  # the approximate number of sentences that get the slow dependency parse
    train: Literal["word2vec", "fasttext"] | None = None
    vectors: Path | None = None
    ngrams: tuple[Path, ...] = ()
    credit: str = ""  # shown with sentences that become questions; defaults to the file names

    @property
    def counting_name(self) -> str:
        """A digest of the corpus files and `parse_limit`, under which a resumed build finds its counts."""
        return _compute_digest(self.files, self.parse_limit)

    @property
    def name(self) -> str:
        files = [*self.ngrams, self.vectors] if self.vectors else self.ngrams
        return _compute_digest(files, self.train, self.credit, self.counting_name)


def _compute_digest(files: Iterable[Path], *settings: object) -> str:
    file_states = [(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr((file_states, settings, DATA_VERSION)).encode()).hexdigest()[:16]


class BuildSummary(msgspec.Struct):
    sizes: list[int]  # the sentence count of each shard
    to_parse: list[int]  # the indexes of the shards that get a dependency parse
    left_out: dict[str, int]  # the number of skipped lines or sentences, by reason

    @property
    def sentences(self) -> int:
        return sum(self.sizes)

    @property
    def parsed(self) -> int:
        return sum(self.sizes[index] for index in self.to_parse)


class CorpusBuild:
    """The intermediate files of one build, stored in `directory`."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory

    def split_into_shards(
        self, read_lines: Callable[[Counter[str]], Iterable[str]], parse_limit: int | None = None
    ) -> None:
        """Write the corpus as shards of sentences.

        `read_lines` returns the corpus's lines, and counts skipped lines in the `Counter` that it receives.
        """

        def write_shards(output_directory: Path) -> None:
            skipped_counts: Counter[str] = Counter()
            sentences = sources.iter_sentences(read_lines(skipped_counts), skipped_counts)
            sizes: list[int] = []
            for shard in batched(
                tqdm(sentences, "Reading the corpus", unit=" sentences"), _SHARD_SENTENCE_COUNT, strict=False
            ):
                (output_directory / f"{len(sizes)}.txt").write_text("\n".join(shard), encoding="utf-8")
                sizes.append(len(shard))
            if not sizes:
                reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped_counts.items())
                raise InputError(f"The corpus has no usable Japanese sentence ({reasons or 'it is empty'}).")
            summary = BuildSummary(sizes, _select_shards_to_parse(len(sizes), parse_limit), dict(skipped_counts))
            (output_directory / "summary.json").write_bytes(msgspec.json.encode(summary))

        build_once(self.directory / "text", write_shards)

    @cached_property
    def summary(self) -> BuildSummary:
        return msgspec.json.decode((self.directory / "text/summary.json").read_bytes(), type=BuildSummary)

    def get_counts_directory(self, shard: int) -> Path:
        return self.directory / "counts" / str(shard)

    def list_uncounted_shards(self) -> list[int]:
        return [shard for shard in range(len(self.summary.sizes)) if not self.get_counts_directory(shard).exists()]

    def count_shard(self, shard: int, segmenter: WordSegmenter, parse: Parse) -> None:
        def write_counts(output_directory: Path) -> None:
            sentences = (self.directory / f"text/{shard}.txt").read_text(encoding="utf-8").split("\n")
            count_shard(output_directory, sentences, segmenter, parse if shard in self.summary.to_parse else None)

        build_once(self.get_counts_directory(shard), write_counts)

    def finish(self, destination: Path, spec: CorpusSpec, lexicon: Lexicon) -> None:
        """Write the merged statistics, and the vectors that `spec` requests, to `destination`."""
        shard_directories = [self.get_counts_directory(shard) for shard in range(len(self.summary.sizes))]

        def merge_counts(output_directory: Path) -> None:
            credit = spec.credit or ", ".join(file.name for file in spec.files[:3])
            merge_shards(
                output_directory,
                shard_directories,
                self.summary.sentences,
                self.summary.parsed,
                credit,
                _iter_web_ngrams(spec.ngrams),
            )

        def build_vectors(output_directory: Path) -> None:
            from generator.corpus import training

            lemmas = [entry.lemma for entry in lexicon.teachable]
            if spec.vectors:
                training.import_vectors(output_directory, spec.vectors, lemmas)
            elif spec.train:
                training.train_vectors(
                    output_directory, spec.train, [shard / TRAINING_TEXT for shard in shard_directories], lemmas
                )

        stage_directories = [build_once(self.directory / spec.name / "merged", merge_counts)]
        if spec.vectors or spec.train:
            stage_directories.append(build_once(self.directory / spec.name / "vectors", build_vectors))
        for file in (file for directory in stage_directories for file in directory.iterdir() if file.is_file()):
            shutil.copyfile(file, destination / file.name)


def _select_shards_to_parse(shard_count: int, parse_limit: int | None) -> list[int]:
    """Return evenly spaced shard indexes that cover about `parse_limit` sentences, or all if it is None."""
    if parse_limit is None:
        return list(range(shard_count))
    selected_count = min(shard_count, math.ceil(parse_limit / _SHARD_SENTENCE_COUNT))
    return [index * shard_count // selected_count for index in range(selected_count)]


def build_starter(output_directory: Path, lexicon: Lexicon, segmenter: WordSegmenter, parse: Parse) -> None:
    """Build the starter corpus's statistics in this process. They are used until a corpus is built."""
    build = CorpusBuild(output_directory / "work")
    build.split_into_shards(lambda _: sources.load_starter_sentences())
    for shard in tqdm(build.list_uncounted_shards(), "Counting the starter corpus", unit=" shards"):
        build.count_shard(shard, segmenter, parse)
    build.finish(
        output_directory, CorpusSpec(files=(), credit="Tatoeba contributors (tatoeba.org), CC BY 2.0 FR."), lexicon
    )
    shutil.rmtree(build.directory)


def _iter_web_ngrams(files: Iterable[Path]) -> Iterator[tuple[str, int]]:
    """Yield (text, count) from Nihongo Web Corpus trigram files, whose lines are three words, a tab and a count."""
    for file in files:
        has_trigrams = False
        for line in sources.iter_lines(file, Counter()):
            words, _, count = line.partition("\t")
            if words.count(" ") == 2 and count.isdecimal():
                has_trigrams = True
                if int(count) >= _MIN_WEB_NGRAM_COUNT:
                    yield words.replace(" ", ""), int(count)
        if not has_trigrams:
            raise InputError(f"{file} has no trigrams. Give the Nihongo Web Corpus's 3gm files of words.")
