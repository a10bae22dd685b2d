"""Conversion of kana text to words in standard spelling, with offsets in the original text."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace

from rapidfuzz.distance import Postfix

from generator.japanese.parts_of_speech import CONTENT_CLASSES, LIGHT_WORDS, PartOfSpeech
from generator.japanese.script import is_hiragana, is_kana_text
from generator.japanese.tokenizer import Token
from generator.lexicon.entry import Entry
from generator.lexicon.store import Lexicon
from generator.nlp.kana.lattice import Edge, Lattice
from generator.nlp.segmenter import Word, WordSegmenter

# (preceding words, candidate spellings, following words) → the log-probability of each candidate
Reranker = Callable[[Sequence[str], Sequence[str], Sequence[str]], Sequence[float]]

_MAX_HOMOPHONE_COUNT = 4
# The cost in nats of leaving a word unconverted.
_UNCONVERTED_COST_IN_KANA_TEXT = 2.0
_UNCONVERTED_COST_IN_MIXED_TEXT = -2.0
# Relative to the reranker's score.
_LATTICE_WEIGHT = 0.7
_TOPIC_WEIGHT = 10.0
_DEFAULT_TOPIC_COSINE = 0.3


class KanaKanjiConverter:
    def __init__(self, segmenter: WordSegmenter, lexicon: Lexicon, lattice: Lattice) -> None:
        self._segmenter = segmenter
        self._lexicon = lexicon
        self._lattice = lattice

    def convert(self, text: str, span: tuple[int, int] | None = None, reranker: Reranker | None = None) -> list[Word]:
        """Segment `text` like `WordSegmenter.segment`, but in standard spelling: あめが ふって gives 雨, が, 降って."""
        words = self._segmenter.segment(text, span)
        if not _needs_conversion(text, words):
            return words
        candidates = self._find_candidates(text, words, span)
        path = [homophones[0] for homophones in candidates]
        for index, homophones in enumerate(candidates):
            if reranker and len(homophones) > 1:
                path[index] = self._select_homophone(path, index, homophones, reranker)
        return self._segment_path(text, path, span)

    def list_spellings(self, before: str, written: str, after: str) -> list[str]:
        """Return the spellings of `written` between `before` and `after`, best first: 暑い, 熱い, 厚い for あつい."""
        text = before + written + after
        start = len(before)
        end = start + len(written)
        candidates = self._find_candidates(text, self._segmenter.segment(text, (start, end)), (start, end))
        span_candidates = [homophones for homophones in candidates if start <= homophones[0].start < end]
        suffix = "".join(homophones[0].spelling for homophones in span_candidates[1:])
        overhang = text[end : span_candidates[-1][0].end]
        return [(edge.spelling + suffix).removesuffix(overhang) for edge in span_candidates[0]]

    def _find_candidates(self, text: str, words: Sequence[Word], span: tuple[int, int] | None) -> list[list[Edge]]:
        """Return the candidate spellings of each word on the best path, which include the unconverted one."""
        unconverted_cost = _UNCONVERTED_COST_IN_KANA_TEXT if is_kana_text(text) else _UNCONVERTED_COST_IN_MIXED_TEXT
        candidates: list[list[Edge]] = []
        for homophones in self._lattice.find_best_path(text, words, span):
            best = homophones[0]
            written = text[best.start : best.end]
            if candidates and self._is_compound_particle(candidates[-1][0], written):
                edges = [best._replace(spelling=written)]
            else:
                edges = homophones[:_MAX_HOMOPHONE_COUNT]
            if written not in (edge.spelling for edge in edges):  # ついて and うち are usually written in kana
                edges.append(best._replace(spelling=written, cost=unconverted_cost))
            candidates.append(edges)
        return candidates

    def _is_compound_particle(self, previous: Edge, written: str) -> bool:
        """Return whether `previous` and `written` form a particle such as にとって, which is always in kana."""
        entry = None if previous.is_word else self._lexicon.find(previous.spelling + written)
        return bool(entry and entry.common and is_hiragana(entry.lemma) and PartOfSpeech.EXPRESSION in entry.classes)

    def _select_homophone(
        self, path: Sequence[Edge], index: int, homophones: Sequence[Edge], reranker: Reranker
    ) -> Edge:
        """Choose `path[index]` by reranker score, lattice cost and topic: with 電車, おります is 降ります."""
        preceding = [edge.spelling for edge in path[:index]]
        following = [edge.spelling for edge in path[index + 1 :]]
        reranker_scores = reranker(preceding, [edge.spelling for edge in homophones], following)
        topic_entries = [
            word.entry
            for word in self._segmenter.segment("".join([*preceding, " ", *following]))
            if word.entry and word.part_of_speech in CONTENT_CLASSES
        ]
        scores = [
            score - _LATTICE_WEIGHT * edge.cost + _TOPIC_WEIGHT * self._compute_topic_cosine(edge, topic_entries)
            for edge, score in zip(homophones, reranker_scores, strict=True)
        ]
        return homophones[scores.index(max(scores))]

    def _compute_topic_cosine(self, edge: Edge, topic_entries: Sequence[Entry]) -> float:
        if not edge.entry_id:
            return _DEFAULT_TOPIC_COSINE
        cosines = self._lexicon.compute_cosines(self._lexicon.get_entry(edge.entry_id), topic_entries)
        return max(cosines, default=_DEFAULT_TOPIC_COSINE)

    def _segment_path(self, text: str, path: Sequence[Edge], span: tuple[int, int] | None) -> list[Word]:
        """Segment the converted text at the boundaries of `path`, and map the offsets of its words back to `text`."""
        # The offsets in `text` of each character of the converted text.
        starts: list[int] = []
        ends: list[int] = []
        entries_by_span = {}
        for edge in path:
            if edge.entry_id:
                entries_by_span[len(starts), len(starts) + len(edge.spelling)] = self._lexicon.get_entry(edge.entry_id)
            shared_suffix_length = Postfix.similarity(edge.spelling, text[edge.start : edge.end])
            converted_length = len(edge.spelling) - shared_suffix_length
            suffix_start = edge.end - shared_suffix_length
            starts += [edge.start] * converted_length + list(range(suffix_start, edge.end))
            ends += [suffix_start] * converted_length + list(range(suffix_start + 1, edge.end + 1))

        def map_offsets(token: Token) -> Token:
            return token._replace(start=starts[token.start], end=ends[token.end - 1])

        converted_text = "".join(edge.spelling for edge in path)
        converted_span = (bisect_right(ends, span[0]), bisect_left(starts, span[1])) if span else None
        words = self._segmenter.segment(converted_text, converted_span, entries_by_span)
        return [replace(word, tokens=tuple(map(map_offsets, word.tokens))) for word in words]


def _needs_conversion(text: str, words: Sequence[Word]) -> bool:
    """Return whether `text` is mostly kana, or has a content word in hiragana that is not usually written so."""
    if is_kana_text(text):
        return True
    return any(
        is_hiragana(word.text) and not (word.entry and word.entry.common and is_hiragana(word.entry.lemma))
        for word in words
        if word.part_of_speech in CONTENT_CLASSES and word.lemma not in LIGHT_WORDS
    )
