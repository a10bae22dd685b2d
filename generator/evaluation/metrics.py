"""Metrics of the quality of a method's questions."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generator.distractors.draft import Distractor, Draft
from generator.distractors.guessing_strategies import compute_guess_probabilities
from generator.errors import NoQuestionError
from generator.evaluation.datasets import Label, LabelledItem
from generator.generation.builder import build_draft
from generator.kinds.orthography import generator as orthography
from generator.kinds.reading import generator as reading
from generator.lexicon.entry import Entry
from generator.model import DISTRACTOR_COUNT
from generator.options import Options
from generator.resources import Resources
from generator.targets.cloze_target import locate_cloze_target
from generator.targets.target import Target

_MAX_RECALL_DEPTH = 10
_COSINE_BASELINE = ", by cosine in the JLPT list"
_GRAMMATICAL_COSINE_BASELINE = ", by cosine among the list's grammatical words"
_LABELS_BY_RATING = {"good": [Label.GOOD], "moderate": [Label.MODERATE], "poor": [Label.POOR, Label.UNGRAMMATICAL]}


def format_proportion(outcomes: Sequence[float]) -> str:
    """Format the mean of `outcomes` with its 95% Wilson score interval and the sample size."""
    z = 1.96
    total = len(outcomes)
    mean = sum(outcomes) / total
    centre = (mean + z * z / (2 * total)) / (1 + z * z / total)
    half_width = z * math.sqrt(mean * (1 - mean) / total + z * z / (4 * total * total)) / (1 + z * z / total)
    return f"{mean:.1%} ({100 * max(centre - half_width, 0):.1f}–{100 * (centre + half_width):.1f}) of {total}"


@dataclass
class Evaluation:
    options: Options
    labels: Mapping[str, Label]  # by digest
    resources: Resources
    outcomes: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))  # by metric
    unlabelled: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by sentence

    def add_item(self, item: LabelledItem) -> None:
        target = item.find_target(self.resources)
        draft = None
        options = replace(
            self.options,
            kinds=(item.kind,),
            spares=_MAX_RECALL_DEPTH - DISTRACTOR_COUNT if item.writer_distractors else 0,
        )
        with suppress(NoQuestionError):
            draft = build_draft(target, item.kind, options, self.resources) if target else None
        self._record_outcomes(item, "Marked lines filled", [draft is not None])
        if target and draft:
            self._add_guess_rates(item, target, draft)
            self._add_labels(item, draft.distractors[:DISTRACTOR_COUNT])
        if item.writer_distractors:
            self._add_recall(item, target, draft.distractors if draft else [])
            self._add_ratings(
                item,
                "Writers' own distractors",
                [self.labels.get(item.hash_option(text)) for text in item.writer_distractors],
            )

    def format_report(self) -> Iterator[str]:
        yield from (f"{metric}: {format_proportion(outcomes)}" for metric, outcomes in sorted(self.outcomes.items()))
        if unlabelled_count := sum(map(len, self.unlabelled.values())):
            yield f"{unlabelled_count} options have no label, and count as right too. --unlabelled FILE lists them."

    def _record_outcomes(self, item: LabelledItem, metric: str, outcomes: Iterable[float]) -> None:
        self.outcomes[f"{item.kind}: {metric}"].extend(outcomes)

    def _add_guess_rates(self, item: LabelledItem, target: Target, draft: Draft) -> None:
        distractors = draft.distractors[:DISTRACTOR_COUNT]
        texts = [draft.answer, *(distractor.choice.text for distractor in distractors)]
        similarity_tables: dict[str, NDArray[Any]] = {}
        if item.kind == "vocabulary":
            entries = [target.entry, *(distractor.word for distractor in distractors)]
            vectors = self.resources.lexicon.get_vectors(list(filter(None, entries)))
            similarity_tables = {"meaning": vectors @ vectors.T}
        elif item.kind == "reading":
            similarity_tables = reading.compute_similarity_tables(texts)
        elif item.kind == "orthography":
            similarity_tables = orthography.compute_similarity_tables(self.resources.kanji_table, texts)
        sets = np.array([range(len(texts))])
        for strategy, probabilities in compute_guess_probabilities(texts, sets, similarity_tables).items():
            self._record_outcomes(item, f"Guesser finds the key: {strategy}", probabilities)

    def _add_labels(self, item: LabelledItem, distractors: Sequence[Distractor]) -> None:
        texts = [distractor.choice.text for distractor in distractors]
        if item.also_right is not None:
            words = [distractor.word for distractor in distractors if distractor.word]
            forms = {form + suffix for word in words for form in word.forms for suffix in ("", "する")}
            self._record_outcomes(
                item, "Second right answer, of those listed", [not item.also_right.isdisjoint([*forms, *texts])]
            )
            return
        labels = [self.labels.get(item.hash_option(text)) for text in texts]
        self.unlabelled[item.line] += [text for text, label in zip(texts, labels, strict=True) if label is None]
        self._record_outcomes(item, "Second right answer", [bool({Label.RIGHT, None} & set(labels))])
        self._record_outcomes(
            item, "Second answer, right or doubtful", [bool({Label.RIGHT, Label.DOUBTFUL, None} & set(labels))]
        )
        if item.kind == "vocabulary":
            self._record_outcomes(item, "Ungrammatical distractors", (label is Label.UNGRAMMATICAL for label in labels))
        self._add_ratings(item, "Distractors", labels)

    def _add_ratings(self, item: LabelledItem, metric_prefix: str, labels: Sequence[Label | None]) -> None:
        rated_labels = [label for label in labels if label not in (None, Label.WRONG)]
        if not rated_labels or item.kind != "vocabulary":
            return
        for rating, rating_labels in _LABELS_BY_RATING.items():
            self._record_outcomes(
                item, f"{metric_prefix} rated {rating}", (label in rating_labels for label in rated_labels)
            )

    def _add_recall(self, item: LabelledItem, target: Target | None, distractors: Sequence[Distractor]) -> None:
        """Record the recall of `item.writer_distractors`, which is 0 if the line gives no question."""
        if item.kind == "vocabulary":
            rankings = self._build_word_rankings(target, distractors)
        else:
            rankings = {"": [{distractor.choice.text} for distractor in distractors]}
        for name, ranked in rankings.items():
            for depth in (DISTRACTOR_COUNT, _MAX_RECALL_DEPTH):
                hits = (
                    any(text in surface_forms for surface_forms in ranked[:depth]) for text in item.writer_distractors
                )
                self._record_outcomes(item, f"Recall@{depth} of writers' distractors{name}", hits)

    def _build_word_rankings(
        self, target: Target | None, distractors: Sequence[Distractor]
    ) -> dict[str, list[set[str]]]:
        """Return the rankings of the method and of two baselines, by metric suffix. A word is its set of spellings."""
        with suppress(NoQuestionError):
            if target:
                cloze_target = locate_cloze_target(target.analysis, target.mark)
                nearest_words = self._rank_listed_by_cosine(cloze_target.key)
                rankings = {
                    "": [distractor.word for distractor in distractors if distractor.word],
                    _COSINE_BASELINE: nearest_words,
                    _GRAMMATICAL_COSINE_BASELINE: list(
                        islice(filter(cloze_target.accepts, nearest_words), _MAX_RECALL_DEPTH)
                    ),
                }
                return {
                    name: list(map(cloze_target.list_surface_forms, words[:_MAX_RECALL_DEPTH]))
                    for name, words in rankings.items()
                }
        return {"": [], _COSINE_BASELINE: [], _GRAMMATICAL_COSINE_BASELINE: []}

    def _rank_listed_by_cosine(self, key: Entry) -> list[Entry]:
        listed = [word for word in self.resources.lexicon.teachable if word.listed and word != key]
        return [listed[index] for index in np.argsort(self.resources.lexicon.compute_cosines(key, listed))[::-1]]
