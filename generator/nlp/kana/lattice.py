"""The word lattice of a sentence, and the search for its lowest-cost path."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from generator.japanese.parts_of_speech import CONTENT_CLASSES, PartOfSpeech
from generator.japanese.script import count_japanese, extract_kanji, is_hiragana
from generator.nlp.kana.statistics import BOUNDARY_CONTEXT, Statistics, get_word_contexts
from generator.nlp.segmenter import Word

_MAX_UNIT_LENGTH = 10  # kana
# All costs are in nats.
_BEAM_WIDTH = 9.0  # above the best path to the same offset
_MAX_HOMOPHONE_COST = 6.0  # above the best homophone
_SEGMENTED_WORD_COST = 9.0
_SEGMENTED_KANA_WORD_COST = 13.0
_SEGMENTED_PARTICLE_COST = 3.0
_CONVERSION_COST = 10.0  # multiplied by the proportion of kanji in the sentence
_UNKNOWN_CHARACTER_COST = 25.0
_UNKNOWN_NAME_COST = 8.0
_MARK_MISMATCH_COST = 12.0
_PARTICLE_AFTER_SPACE_COST = 6.0
_NAME_SUFFIXES = ("さん", "くん", "ちゃん", "せんせい", "先生")
_PARTICLES = frozenset("はがをにでとものへやかねよ")
_MARKABLE_PARTICLES = _PARTICLES | set("から まで より しか だけ など ぐらい くらい でも ので のに には では".split())


class Edge(NamedTuple):
    start: int
    end: int
    spelling: str
    left_context: str  # the context class in the transition from the previous word
    right_context: str  # the context class in the transition to the next word
    cost: float
    entry_id: int | None = None
    is_inflected: bool = False

    @property
    def is_word(self) -> bool:
        """False for a particle or an auxiliary, whose context class is its own spelling."""
        return self.entry_id is not None or self.left_context != self.spelling


class _Path(NamedTuple):
    cost: float
    last_edge: Edge | None
    prefix: _Path | None


class Lattice:
    def __init__(self, statistics: Statistics) -> None:
        self._statistics = statistics
        self._word_count = sum(statistics.kinds.values())
        self._get_transition_cost = cache(self._compute_transition_cost)

    def find_best_path(self, text: str, words: Sequence[Word], span: tuple[int, int] | None) -> list[list[Edge]]:
        """Return, for each word on the best path, its edge followed by the homophones of similar cost.

        `words` is the segmenter's analysis of `text`, and `span` is the marked target, if there is one.
        """
        edges_by_start = self._build_edges(text, words, span)
        path = self._run_viterbi(text, edges_by_start)
        homophones = []
        for index, edge in enumerate(path):
            previous_context = path[index - 1].right_context if index > 0 else BOUNDARY_CONTEXT
            next_context = path[index + 1].left_context if index + 1 < len(path) else BOUNDARY_CONTEXT
            homophones.append(self._find_homophones(edge, edges_by_start[edge.start], previous_context, next_context))
        return homophones

    def _run_viterbi(self, text: str, edges_by_start: dict[int, list[Edge]]) -> list[Edge]:
        """Return the lowest-cost path through `text`, with beam pruning."""
        # The best path, by end offset and right context.
        paths: defaultdict[int, dict[str, _Path]] = defaultdict(dict, {0: {BOUNDARY_CONTEXT: _Path(0.0, None, None)}})
        for offset, character in enumerate(text):
            if not (incoming_paths := paths.pop(offset, None)):
                continue
            if character.isspace():
                paths[offset + 1] = incoming_paths
                continue
            max_cost = min(path.cost for path in incoming_paths.values()) + _BEAM_WIDTH
            beam = [(context, path) for context, path in incoming_paths.items() if path.cost <= max_cost]
            for edge in edges_by_start[offset]:
                best_cost = math.inf
                best_prefix = None
                for context, path in beam:
                    cost = path.cost + self._get_transition_cost(context, edge.left_context)
                    if cost < best_cost:
                        best_cost = cost
                        best_prefix = path
                existing_path = paths[edge.end].get(edge.right_context)
                if existing_path is None or best_cost + edge.cost < existing_path.cost:
                    paths[edge.end][edge.right_context] = _Path(best_cost + edge.cost, edge, best_prefix)

        complete_paths = paths[len(text)]
        final_context = min(
            complete_paths,
            key=lambda context: complete_paths[context].cost + self._get_transition_cost(context, BOUNDARY_CONTEXT),
        )
        return _list_edges(complete_paths[final_context])

    def _find_homophones(
        self, best: Edge, edges: Sequence[Edge], previous_context: str, next_context: str
    ) -> list[Edge]:
        """Return `best` and the `edges` with its span and a similar cost. The costs are relative to that of `best`."""

        def compute_cost(edge: Edge) -> float:
            incoming_cost = self._get_transition_cost(previous_context, edge.left_context)
            return incoming_cost + edge.cost + self._get_transition_cost(edge.right_context, next_context)

        if not best.is_word:
            return [best]
        edges_by_spelling = {best.spelling: best._replace(cost=0.0)}
        for edge in sorted((edge for edge in edges if edge.end == best.end and edge.entry_id), key=compute_cost):
            relative_cost = compute_cost(edge) - compute_cost(best)
            if relative_cost <= _MAX_HOMOPHONE_COST:
                edges_by_spelling.setdefault(edge.spelling, edge._replace(cost=relative_cost))
        return list(edges_by_spelling.values())

    def _compute_transition_cost(self, previous_context: str, context: str) -> float:
        """Return -log P(`context` | `previous_context`), with Witten-Bell smoothing."""
        bigram_counts = self._statistics.follows.get(previous_context, {})
        unigram_probability = (self._statistics.kinds.get(context, 0) + 0.5) / self._word_count
        type_count = len(bigram_counts) + 1
        smoothed_count = bigram_counts.get(context, 0) + type_count * unigram_probability
        return -math.log(smoothed_count / (sum(bigram_counts.values()) + type_count))

    def _build_edges(self, text: str, words: Sequence[Word], span: tuple[int, int] | None) -> dict[int, list[Edge]]:
        """Return the edges by start offset, with the costs that depend on `text` and `span` added."""
        # In a text with many kanji, a word in kana is more likely to be one that is always written in kana.
        conversion_cost = _CONVERSION_COST * len(extract_kanji(text)) / max(1, count_japanese(text))
        edges_by_start = defaultdict(list)
        for edge in chain(self._iter_kana_edges(text), self._iter_word_edges(text, words), _iter_unknown_edges(text)):
            cost = edge.cost
            if edge.spelling != text[edge.start : edge.end]:
                cost += conversion_cost
            if edge.spelling in _PARTICLES and edge.start and text[edge.start - 1].isspace():
                cost += _PARTICLE_AFTER_SPACE_COST
            if span:
                cost += _compute_mark_cost(edge, text, *span)
            if cost < math.inf:
                edges_by_start[edge.start].append(edge if cost == edge.cost else edge._replace(cost=cost))
        return edges_by_start

    def _iter_kana_edges(self, text: str) -> Iterator[Edge]:
        """Yield an edge for each unit whose kana occur in `text`. A stem must be followed by one of its endings."""
        units = self._statistics.units
        endings = self._statistics.endings
        for start in range(len(text)):
            for end in range(start + 1, min(len(text), start + _MAX_UNIT_LENGTH) + 1):
                for unit in units.get(text[start:end], ()):
                    if unit.step is None:
                        yield Edge(start, end, unit.spelling, unit.kind, unit.kind, unit.cost, unit.entry)
                        continue
                    for ending in endings.get(unit.step, ()):
                        if text.startswith(ending.rest, end):
                            yield Edge(
                                start=start,
                                end=end + len(ending.rest),
                                spelling=unit.spelling + ending.rest,
                                left_context=unit.kind,
                                right_context=ending.kind,
                                cost=unit.cost + ending.cost,
                                entry_id=unit.entry,
                                is_inflected=True,
                            )

    def _iter_word_edges(self, text: str, words: Sequence[Word]) -> Iterator[Edge]:
        """Yield an edge for each of the segmenter's `words`, which cover kanji, katakana, numbers and rare words."""
        for word in words:
            written = text[word.start : word.end]
            if word.part_of_speech in CONTENT_CLASSES or word.part_of_speech is PartOfSpeech.NAME:
                cost = _SEGMENTED_KANA_WORD_COST if is_hiragana(written) else _SEGMENTED_WORD_COST
            else:
                cost = _SEGMENTED_PARTICLE_COST
            left_context, right_context = get_word_contexts(word, self._statistics.own_kinds)
            is_inflected = left_context != right_context
            yield Edge(word.start, word.end, written, left_context, right_context, cost, is_inflected=is_inflected)


def _list_edges(path: _Path | None) -> list[Edge]:
    edges = []
    while path and path.last_edge:
        edges.append(path.last_edge)
        path = path.prefix
    return edges[::-1]


def _compute_mark_cost(edge: Edge, text: str, start: int, end: int) -> float:
    """Return the penalty of `edge`, given that the mark `text[start:end]` should contain exactly one word.

    The penalty is infinite if `edge` crosses a boundary of the mark. Only an inflected word may extend past `end`.
    """
    if edge.start < start < edge.end or (edge.start < end < edge.end and not edge.is_inflected):
        return math.inf
    starts_with_particle = edge.start == start and not edge.is_word
    has_second_word = start < edge.start < end and edge.is_word
    if (starts_with_particle or has_second_word) and text[start:end] not in _MARKABLE_PARTICLES:
        return _MARK_MISMATCH_COST
    return 0.0


def _iter_unknown_edges(text: str) -> Iterator[Edge]:
    """Yield a fallback edge for each character, and a name edge for two to five hiragana before a title."""
    for start, character in enumerate(text):
        yield Edge(start, start + 1, character, PartOfSpeech.NOUN, PartOfSpeech.NOUN, _UNKNOWN_CHARACTER_COST)
        for end in range(start + 2, start + 6):
            if text.startswith(_NAME_SUFFIXES, end) and is_hiragana(text[start:end]):
                yield Edge(start, end, text[start:end], PartOfSpeech.NAME, PartOfSpeech.NAME, _UNKNOWN_NAME_COST)
