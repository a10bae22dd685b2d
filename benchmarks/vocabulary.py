"""Quality of vocabulary questions on 300 held-out sentences, beside a chatbot's and the exam writers' options.

python -m benchmarks.vocabulary. An option that has no label counts as a right answer.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.outside_data import get_outside_data_path
from generator.distractors.guessing_strategies import compute_guess_probabilities
from generator.evaluation.datasets import Label, LabelledItem, read_practice_items
from generator.evaluation.metrics import format_proportion
from generator.model import Question, Skipped
from generator.options import Options
from generator.pipeline import generate
from generator.resources import Resources

Row = dict[str, str]
Metrics = Iterator[tuple[str, Sequence[float]]]


def load_cases() -> list[tuple[LabelledItem, Row]]:
    """Return each item with its row. A row identifies a practice item by a digest, because it may not be quoted."""
    text = get_outside_data_path("items/vocabulary.jsonl").read_text(encoding="utf-8")
    practice_items = {item.hash_option(""): item for item in read_practice_items(text, for_fitting=False)}
    with (Path(__file__).with_name("data") / "vocabulary.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader((line for line in file if line[0] != "#"), delimiter="\t")
        return [(practice_items[row["item"]] if row["item"] else LabelledItem(row["sentence"]), row) for row in rows]


def rate_options(item: LabelledItem, labelled_digests: str, options: Sequence[str]) -> Metrics:
    labels_by_digest = dict(pair.split(":") for pair in labelled_digests.split())
    labels = [labels_by_digest.get(item.hash_option(option), Label.RIGHT) for option in options]
    yield "usable", [set(labels) <= {Label.GOOD, Label.MODERATE}]
    yield "second right answer", [Label.RIGHT in labels]
    yield "second right or doubtful answer", [Label.RIGHT in labels or Label.DOUBTFUL in labels]
    yield "distractors good", [label == Label.GOOD for label in labels]
    yield "distractors poor or ungrammatical", [label in (Label.POOR, Label.UNGRAMMATICAL) for label in labels]


def measure_guessing(question: Question, resources: Resources) -> Metrics:
    texts = [question.answer, *(choice.text for choice in question.distractors)]
    entries = [resources.lexicon.find(word.lemma) for word in (question, *question.distractors)]
    tables = {}
    if all(entries):
        vectors = resources.lexicon.get_vectors(entries)
        tables["meaning"] = vectors @ vectors.T
    yield from compute_guess_probabilities(texts, np.array([range(len(texts))]), tables).items()


def measure_case(item: LabelledItem, row: Row, outcome: Question | Skipped, resources: Resources) -> Metrics:
    question = outcome if isinstance(outcome, Question) else None
    groups = {"Chatbot": rate_options(item, row["labels"], row["chatbot"].split())}
    yield "Lines filled", [bool(question)]
    yield "Lines filled with a hint", [bool(question and question.hint)]
    if item.writer_distractors:
        groups["Writers"] = rate_options(item, row["labels"], item.writer_distractors)
        ranked = [choice.text for choice in (*question.distractors, *question.spares)] if question else []
        yield "Recall@10", [text in ranked[:10] for text in item.writer_distractors]
    if question:
        texts = [choice.text for choice in question.distractors]
        is_from_table = all(choice.source == "confusable" for choice in question.distractors)
        for group in (
            "Anaume",
            "Anaume, with a hint" if question.hint else "Anaume, without a hint",
            "Anaume, from the table" if is_from_table else "Anaume, from the search",
            "Anaume, practice items" if row["item"] else "Anaume, classroom sentences",
        ):
            groups[group] = rate_options(item, row["hinted_labels" if question.hint else "labels"], texts)
        groups["Guessing"] = measure_guessing(question, resources)
    if question and question.hint:
        groups["Chatbot, given Anaume's hints"] = rate_options(item, row["hinted_labels"], row["chatbot"].split())
    else:
        groups["Chatbot, given Anaume's hints"] = rate_options(item, row["labels"], row["chatbot"].split())
    for group, metrics in groups.items():
        yield from ((f"{group}: {name}", values) for name, values in metrics)


def print_report(
    cases: Sequence[tuple[LabelledItem, Row]], outcomes: Sequence[Question | Skipped], resources: Resources
) -> None:
    values_by_metric = defaultdict(list)
    for (item, row), outcome in zip(cases, outcomes, strict=True):
        for name, values in measure_case(item, row, outcome, resources):
            values_by_metric[name].extend(values)
    for name, values in sorted(values_by_metric.items()):
        print(f"{name}: {format_proportion(values)}")


if __name__ == "__main__":
    resources = Resources()
    cases = load_cases()
    outcomes = [next(iter(generate(item.line, Options(level=row["level"]), resources))) for item, row in cases]
    print_report(cases, outcomes, resources)
