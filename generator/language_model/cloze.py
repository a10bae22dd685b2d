"""Scoring the fillers of a gap in a sentence with a masked language model.

Scores are PLL-word-l2r (Kauf and Ivanova, 2023): each subword is predicted with itself and the rest of its word
masked. Word boundaries come from the morphological analysis, because the tokenizer treats an unspaced sentence as one
word. The text on each side is tokenized separately from the gap, so every filler is scored in the same context.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from generator.language_model.query import Query

if TYPE_CHECKING:  # torch takes seconds to import, and some question kinds never need it
    from generator.language_model.backends.base import Subword
    from generator.language_model.scorer import MaskedLmScorer

# One summand of a score: a query, and the output column of the subword that it masks.
type _Term = tuple[Query, int]


class _InputToken(NamedTuple):
    """A subword id, and the number of following subwords that belong to the same word."""

    id: int
    remaining_subword_count: int = 0


class Scope(Enum):
    """Which subwords are scored."""

    GAP = auto()  # only the filler's
    SENTENCE = auto()  # the whole sentence's, as in the paper


@dataclass(frozen=True)
class Score:
    """PLL-word-l2r in nats, separately for the filler and for the text on each side."""

    gap: float
    before: float
    after: float

    @property
    def total(self) -> float:
        return self.gap + self.before + self.after


class Cloze:
    """A sentence with one gap. Model outputs are cached for the lifetime of the instance."""

    def __init__(
        self,
        scorer: MaskedLmScorer,
        before: Sequence[str],
        after: Sequence[str],
        surroundings: tuple[str, str] = ("", ""),
    ) -> None:
        """`surroundings` is the text before and after the sentence, which is model input but is not scored."""
        self._scorer = scorer
        preceding_text, following_text = surroundings
        self._opens_sentence = not before and not preceding_text
        preceding_ids = [subword.id for subword in self._tokenize_text(preceding_text, opens_sentence=True)]
        following_ids = [subword.id for subword in self._tokenize_text(following_text, opens_sentence=False)]
        self._preceding_count = len(preceding_ids)
        self._following_count = len(following_ids)
        self._before = [
            *map(_InputToken, [scorer.bos_token_id, *preceding_ids]),
            *self._tokenize_words(before, opens_sentence=not preceding_text),
        ]
        self._after = [
            *self._tokenize_words(after, opens_sentence=False),
            *map(_InputToken, [*following_ids, scorer.eos_token_id]),
        ]
        # Fillers with equal subword counts share their first query. Single-subword fillers share it with the entropy.
        self._predictions: dict[Query, NDArray[np.float32]] = {}
        self._hidden_states: dict[str, NDArray[np.float32]] = {}

    def compute_entropy(self) -> float:
        log_probabilities = self._predict_first_subword()[0]
        return float(-(np.exp(log_probabilities) * log_probabilities).sum())

    def predict_fillers(self, count: int) -> list[tuple[str, float]]:
        """Return the `count` most probable single subwords for the gap, with their probabilities."""
        log_probabilities = self._predict_first_subword()[0]
        columns = np.argpartition(-log_probabilities, min(count, len(log_probabilities) - 1))[:count].tolist()
        columns.sort(key=lambda column: (-log_probabilities[column], column))
        return [(self._scorer.outputs[column].text, float(np.exp(log_probabilities[column]))) for column in columns]

    def score_fillers(self, fillers: Sequence[str], scope: Scope = Scope.SENTENCE) -> list[Score]:
        term_groups = [self._list_terms(filler, scope) for filler in fillers]
        self._run_queries(query for group in term_groups for terms in group for query, _ in terms)
        return [Score(*map(self._sum_cached_terms, group)) for group in term_groups]

    def get_hidden_states(self, fillers: Sequence[str]) -> NDArray[np.float32]:
        """Return two vectors per unmasked filler: the mean hidden state of the filler, and that of its context."""
        before_ids = [token.id for token in self._before]
        after_ids = [token.id for token in self._after]
        new_fillers = [filler for filler in dict.fromkeys(fillers) if filler not in self._hidden_states]
        gaps = [self._tokenize_text(filler, opens_sentence=self._opens_sentence) for filler in new_fillers]
        sequences = [[*before_ids, *(subword.id for subword in gap), *after_ids] for gap in gaps]
        for filler, states in zip(new_fillers, self._scorer.get_hidden_states(sequences), strict=True):
            gap_start = len(before_ids)
            gap_end = len(states) - len(after_ids)
            sentence_end = len(states) - self._following_count
            context_states = np.concatenate([states[self._preceding_count : gap_start], states[gap_end:sentence_end]])
            self._hidden_states[filler] = np.array([states[gap_start:gap_end].mean(0), context_states.mean(0)])
        return np.array([self._hidden_states[filler] for filler in fillers])

    def choose_spellings(self, spellings: Sequence[Sequence[str]]) -> list[str]:
        """Return the spelling with the highest gap score from each group in `spellings`.

        Each further subword can only lower a score, so the shared first query eliminates most spellings.
        """
        ambiguous_groups = [group for group in spellings if len(group) > 1]
        terms = {spelling: self._list_gap_terms(spelling) for group in ambiguous_groups for spelling in group}
        self._run_queries(query for spelling_terms in terms.values() for query, _ in spelling_terms[:1])

        def compute_upper_bound(spelling: str) -> float:
            return self._sum_cached_terms(terms.get(spelling, ()))

        best_spellings = [max(group, key=compute_upper_bound) for group in ambiguous_groups]
        self._run_queries(query for spelling in best_spellings for query, _ in terms[spelling])
        remaining_spellings = [
            spelling
            for group, best_spelling in zip(ambiguous_groups, best_spellings, strict=True)
            for spelling in group
            if compute_upper_bound(spelling) >= compute_upper_bound(best_spelling)
        ]
        self._run_queries(query for spelling in remaining_spellings for query, _ in terms[spelling])
        return [max(group, key=compute_upper_bound) for group in spellings]

    def score_in_gap(self, fillers: Sequence[str], floor: float) -> list[float]:
        """Return each filler's gap score, clamped at `floor`. Queries that cannot change the result are skipped."""
        term_lists = [self._list_gap_terms(filler) for filler in fillers]
        for term_limit in (1, None):
            pending = [terms for terms in term_lists if self._sum_cached_terms(terms) > floor]
            self._run_queries(query for terms in pending for query, _ in terms[:term_limit])
        return [max(self._sum_cached_terms(terms), floor) for terms in term_lists]

    def score_first_subwords(self, fillers: Sequence[str], floor: float) -> list[float]:
        """Return the log-probability of each filler's first subword, clamped at `floor`. No further query runs."""
        predictions = self._predict_first_subword()
        scores = []
        for filler in fillers:
            columns = [column for _, column in self._list_gap_terms(filler)]
            prediction = predictions[min(len(columns), len(predictions)) - 1]
            scores.append(max(float(prediction[columns[0]]), floor) if columns else floor)
        return scores

    def _sum_cached_terms(self, terms: Iterable[_Term]) -> float:
        return sum(float(self._predictions[query][column]) for query, column in terms if query in self._predictions)

    def _list_gap_terms(self, filler: str) -> list[_Term]:
        return self._list_terms(filler, Scope.GAP)[0]

    def _list_terms(self, filler: str, scope: Scope) -> list[list[_Term]]:
        """Return three lists of terms: for the gap, for the text before it and for the text after it."""
        gap = self._tokenize_words([filler], opens_sentence=self._opens_sentence)
        tokens = [*self._before, *gap, *self._after]
        gap_start = len(self._before)
        gap_end = gap_start + len(gap)
        columns = self._scorer.column_by_id

        def list_span_terms(start: int, end: int) -> list[_Term]:
            return [
                (self._build_query(tokens, position), columns[tokens[position].id])
                for position in range(start, end)
                if tokens[position].id in columns
            ]

        gap_terms = list_span_terms(gap_start, gap_end)
        if scope is Scope.GAP:
            return [gap_terms, [], []]
        sentence_end = len(tokens) - self._following_count
        return [gap_terms, list_span_terms(self._preceding_count, gap_start), list_span_terms(gap_end, sentence_end)]

    def _build_query(self, tokens: Sequence[_InputToken], position: int) -> Query:
        ids = [token.id for token in tokens]
        mask_count = 1 + tokens[position].remaining_subword_count
        ids[position : position + mask_count] = [self._scorer.mask_id] * mask_count
        return Query(tuple(ids), position)

    def _predict_first_subword(self) -> list[NDArray[np.float32]]:
        """Return the log-probabilities of the first subword in a gap of one, two and three subwords."""
        before_ids = [token.id for token in self._before]
        after_ids = [token.id for token in self._after]
        queries = [
            Query((*before_ids, *[self._scorer.mask_id] * mask_count, *after_ids), len(before_ids))
            for mask_count in (1, 2, 3)
        ]
        self._run_queries(queries)
        return [self._predictions[query] for query in queries]

    def _run_queries(self, queries: Iterable[Query]) -> None:
        new_queries = [query for query in dict.fromkeys(queries) if query not in self._predictions]
        self._predictions.update(self._scorer.predict(new_queries))

    def _tokenize_text(self, text: str, *, opens_sentence: bool) -> list[Subword]:
        return self._scorer.tokenize(_normalize_nfkc(text), opens_sentence=opens_sentence) if text else []

    def _tokenize_words(self, words: Sequence[str], *, opens_sentence: bool) -> list[_InputToken]:
        words = list(map(_normalize_nfkc, words))
        text = "".join(words)
        word_index_by_offset = [index for index, word in enumerate(words) for _ in word]
        subwords = self._tokenize_text(text, opens_sentence=opens_sentence)

        # Not every tokenizer returns offsets, so each subword is searched for. The unknown token has no match.
        word_index_sets = []
        end = 0
        for subword in subwords:
            start = text.find(subword.text, end)
            if start >= 0:
                end = start + len(subword.text)
            else:
                start = end
                end += 1
            word_index_sets.append(set(word_index_by_offset[start:end]))
        return [
            _InputToken(subword.id, sum(not word_indexes.isdisjoint(later) for later in word_index_sets[index + 1 :]))
            for index, (subword, word_indexes) in enumerate(zip(subwords, word_index_sets, strict=True))
        ]


def _normalize_nfkc(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
