"""The marked sentences for fitting and evaluation, and the labels of their options."""

import hashlib
import json
import random
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from importlib.resources import files
from typing import Any

from generator.errors import InputError, NoQuestionError
from generator.intake.document import parse_document
from generator.intake.markup import Sentence
from generator.japanese.script import extract_kanji
from generator.kinds import KINDS
from generator.model import Kind
from generator.options import Options
from generator.resources import Resources
from generator.targets.analysis import analyze_sentence
from generator.targets.target import Target, locate_target


class Label(StrEnum):
    RIGHT = "R"
    DOUBTFUL = "D"  # correct only in an unusual interpretation
    UNGRAMMATICAL = "U"
    WRONG = "W"  # incorrect and unrated; the next three are incorrect and rated
    GOOD = "G"
    MODERATE = "M"
    POOR = "P"


@dataclass(frozen=True)
class LabelledItem:
    line: str  # with its key in 【】
    kind: Kind = "vocabulary"
    labels: dict[str, Label] = field(default_factory=dict)  # by option text
    entries: dict[str, int] = field(default_factory=dict)  # the lexicon entry id, by option text
    writer_distractors: tuple[str, ...] = ()  # an exam writer's distractors
    also_right: frozenset[str] | None = None  # other correct answers in dictionary form; may be incomplete

    def find_target(self, resources: Resources) -> Target | None:
        """Return the target of the first mark in `line`, or None if there is none or it cannot be analysed."""
        with_model = KINDS[self.kind].uses_language_model
        try:
            for sentence in parse_document(self.line, resources).items:
                if isinstance(sentence, Sentence) and sentence.marks:
                    mark = sentence.marks[0]
                    analysis = analyze_sentence(sentence, mark, Options(), resources, with_model=with_model)
                    return locate_target(analysis, mark)
        except InputError, NoQuestionError:
            pass
        return None

    def hash_option(self, option: str) -> str:
        """Return a digest of `line` and `option`, which identifies an option of an item that may not be quoted."""
        return hashlib.sha256(f"{self.line}\t{option}".encode()).hexdigest()[:12]


def load_shipped_items(name: str, kind: Kind = "vocabulary") -> list[LabelledItem]:
    return read_sentences(files(__package__).joinpath("data", name).read_text(encoding="utf-8"), kind)


def read_sentences(text: str, kind: Kind = "vocabulary") -> list[LabelledItem]:
    """Parse TSV with the column `sentence`, and `options` (text:label or text/entry:label) or `also_right`."""
    header, *rows = [line.split("\t") for line in text.splitlines() if line.strip() and line[0] != "#"] or [[]]
    if "sentence" not in header:
        raise InputError("A table of sentences needs a first row that names its columns, `sentence` among them.")
    items = []
    for row in (dict(zip(header, cells, strict=False)) for cells in rows):
        also_right = frozenset(word.partition("/")[0] for word in row.get("also_right", "").split())
        item = LabelledItem(row.get("sentence", ""), kind, also_right=also_right if "also_right" in header else None)
        for option in row.get("options", "").split():
            word, _, label_code = option.rpartition(":")
            option_text, _, entry_id = word.partition("/")
            if label_code not in list(Label):
                raise InputError(f"{option} has no label. Write it as text:label, with one of {' '.join(Label)}.")
            if entry_id and not entry_id.isdecimal():
                raise InputError(f"In {option}, the entry after the slash must be a number.")
            item.labels[option_text] = Label(label_code)
            if entry_id:
                item.entries[option_text] = int(entry_id)
        items.append(item)
    return items


def read_practice_items(text: str, *, for_fitting: bool) -> list[LabelledItem]:
    """Parse JSON Lines with `kind`, `before`, `focus`, `answer`, `after` and `distractors`, and shuffle the items.

    Three fifths of the keys are for fitting and the others for evaluation, so that no key is in both splits.
    Every particle item is for evaluation.
    """
    try:
        items = [
            _parse_practice_item(row)
            for row in map(json.loads, filter(str.strip, text.splitlines()))
            if (zlib.crc32(row["answer"].encode()) % 5 < 3 and row.get("kind") != "particle") == for_fitting
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"Each line must be JSON with before, answer, after and distractors ({error}).") from error
    items = list({item.line: item for item in items}.values())
    random.Random(0).shuffle(items)
    return items


def _parse_practice_item(row: dict[str, Any]) -> LabelledItem:
    kind = row.get("kind", "vocabulary")
    if kind not in KINDS:
        raise ValueError(f"unknown kind {kind}")
    spelling = row["answer"]
    kana = row.get("focus", "")
    if KINDS[kind].word_field == "focus":
        spelling, kana = kana, spelling
    word = f"｜{spelling}《{kana}》" if kana and extract_kanji(spelling) else spelling
    return LabelledItem(f"{row['before']}【{word}】{row['after']}", kind, writer_distractors=tuple(row["distractors"]))


def index_labels(items: Iterable[LabelledItem]) -> Iterator[tuple[str, Label]]:
    """Yield the digest and label of every option. The options of an item without a `line` are digests already."""
    for item in items:
        for option, label in item.labels.items():
            yield (item.hash_option(option) if item.line else option), label
