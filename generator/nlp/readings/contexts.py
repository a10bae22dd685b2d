"""A heteronym's context, and its similarity to the example contexts of each reading."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Postfix, Prefix

from generator.japanese.parts_of_speech import FUNCTION_CLASSES, INFLECTING_CLASSES, PartOfSpeech
from generator.lexicon.store import Lexicon
from generator.nlp.readings.spans import WordSpan
from generator.nlp.segmenter import Word

_NEIGHBOUR_LENGTH = 4  # characters
_MAX_WORD_DISTANCE = 12
_BORROWED_VECTOR_COSINE = 0.99  # above this, a rare word shares a neighbour's vector
_SMOOTHING = 0.1
_NEAREST_COUNT = 3
_BEST_MATCH_ASPECTS = """surface topic both_tags left_text left_linked_word left_collocation right_text right_tag
    right_linked_word""".split()
_SHARE_ASPECTS = ("both_tags", "left_joined", "right_tag")
_SIDE_WEIGHTS = {"text": 0.8, "tag": 0.3, "joined": 0.4, "word": 0.5, "linked_word": 0.7}
_SIMILARITY_WEIGHTS = {"surface": 0.2, "topic": 1.0, "both_tags": 0.2} | {
    f"{side}_{name}": weight for side in ("left", "right") for name, weight in _SIDE_WEIGHTS.items()
}


class Side(msgspec.Struct, array_like=True, frozen=True):
    """The context on one side of a span. The compiled examples store these fields by position."""

    text: str  # the adjacent characters
    tag: str  # the adjacent word's grammatical category
    is_joined: bool
    link: str  # the function words up to the nearest content word
    entry_id: int  # of that content word; 0 if there is none


class Context(msgspec.Struct, array_like=True, frozen=True):
    """The context of a span. The compiled examples store these fields by position."""

    surface: str
    left: Side
    right: Side
    entry_ids: tuple[int, ...]  # of all content words nearby


def extract_context(span: WordSpan) -> Context:
    preceding = span.words[max(span.first - _MAX_WORD_DISTANCE, 0) : span.first][::-1]
    following = span.words[span.last : span.last + _MAX_WORD_DISTANCE]
    return Context(
        span.text,
        _extract_side(preceding, span.before[-_NEIGHBOUR_LENGTH:], is_joined=span.joined_left),
        _extract_side(following, span.after[:_NEIGHBOUR_LENGTH], is_joined=span.joined_right),
        tuple(word.entry.id for word in (*preceding, *following) if word.entry and _is_content(word)),
    )


def _extract_side(words: Sequence[Word], text: str, *, is_joined: bool) -> Side:
    """`words` are ordered by distance from the span."""
    content_index = next((index for index, word in enumerate(words) if _is_content(word)), len(words))
    entry = words[content_index].entry if content_index < len(words) else None
    link = " ".join(word.text for word in words[:content_index] if word.part_of_speech is not PartOfSpeech.SYMBOL)
    return Side(text, _get_tag(words[0]) if words else "", is_joined, link, entry.id if entry else 0)


def _is_content(word: Word) -> bool:
    return word.part_of_speech not in FUNCTION_CLASSES


def _get_tag(word: Word) -> str:
    if word.part_of_speech is PartOfSpeech.SYMBOL:
        return ""
    if word.part_of_speech in (PartOfSpeech.PARTICLE, PartOfSpeech.PRENOMINAL):
        return word.text
    if word.part_of_speech in INFLECTING_CLASSES or word.part_of_speech is PartOfSpeech.AUXILIARY:
        return f"{word.part_of_speech} {word.tokens[-1].form[:2]}"
    return f"{word.part_of_speech} {word.tokens[-1].pos_tags[2]}"


class _Vectors(NamedTuple):
    entry_ids: NDArray[np.int_]
    vectors: NDArray[np.float32]


class ExampleSet:
    """The example contexts of one reading."""

    def __init__(self, contexts: Sequence[Context], lexicon: Lexicon) -> None:
        self.contexts = contexts
        # Whether the reading occurs only in compounds, as どけい does.
        self.is_always_bound = all(context.left.is_joined or context.right.is_joined for context in contexts)
        self._lexicon = lexicon
        self._left = self._fetch_vectors([context.left.entry_id for context in contexts])
        self._right = self._fetch_vectors([context.right.entry_id for context in contexts])
        self._nearby = self._fetch_vectors([entry_id for context in contexts for entry_id in context.entry_ids])
        self._nearby_example_indices = np.repeat(
            np.arange(len(contexts)), [len(context.entry_ids) for context in contexts]
        )

    def compute_features(self, context: Context) -> dict[str, float]:
        """Return how well `context` matches these examples, by each aspect and by the nearest examples."""
        nearby_cosines = self._compute_cosines(context.entry_ids, self._nearby)
        similarities = self._compute_similarities(context, nearby_cosines)
        total_similarities = np.sort(sum(weight * similarities[name] for name, weight in _SIMILARITY_WEIGHTS.items()))
        features = {f"best_{name}": float(similarities[name].max()) for name in _BEST_MATCH_ASPECTS}
        for name in _SHARE_ASPECTS:
            features[f"share_{name}"] = float(
                np.log((similarities[name].sum() + _SMOOTHING) / (len(self.contexts) + 1))
            )
        return features | {
            "nearest_example": float(total_similarities[-1]),
            "nearest_examples": float(total_similarities[-_NEAREST_COUNT:].mean()),
            "nearby_words": float(np.square(nearby_cosines.max(axis=1, initial=0)).sum()),
        }

    def _compute_similarities(
        self, context: Context, nearby_cosines: NDArray[np.float64]
    ) -> dict[str, NDArray[np.float64]]:
        """Return, by aspect, a similarity from 0 to 1 for each example."""
        similarities = {
            "surface": np.array([example.surface == context.surface for example in self.contexts], dtype=float)
        }
        for name, vectors, metric in (("left", self._left, Postfix), ("right", self._right, Prefix)):
            side: Side = getattr(context, name)
            sides: list[Side] = [getattr(example, name) for example in self.contexts]
            cosines = self._compute_cosines([side.entry_id], vectors)[0]
            same_link = np.array([other.link == side.link for other in sides], dtype=float)
            shared_lengths = np.array([metric.similarity(other.text, side.text) for other in sides])
            similarities |= {
                f"{name}_text": shared_lengths / _NEIGHBOUR_LENGTH,
                f"{name}_tag": np.array([other.tag == side.tag for other in sides], dtype=float),
                f"{name}_joined": np.array([other.is_joined == side.is_joined for other in sides], dtype=float),
                f"{name}_word": cosines,
                f"{name}_linked_word": cosines * same_link,
                f"{name}_collocation": np.where(cosines == 1, same_link, 0.0),
            }
        topic = np.zeros(len(self.contexts))
        np.maximum.at(topic, self._nearby_example_indices, nearby_cosines.max(axis=0, initial=0))
        return similarities | {"topic": topic, "both_tags": similarities["left_tag"] * similarities["right_tag"]}

    def _compute_cosines(self, entry_ids: Sequence[int], others: _Vectors) -> NDArray[np.float64]:
        """Return a row for each of `entry_ids`. The cosine is 1 only for the same word."""
        queries = self._fetch_vectors(entry_ids)
        cosines = np.einsum("ik,jk->ij", queries.vectors, others.vectors).clip(0)
        cosines = np.where(cosines > _BORROWED_VECTOR_COSINE, 0.6, cosines)
        return np.where((queries.entry_ids[:, None] == others.entry_ids) & (others.entry_ids > 0), 1.0, cosines)

    def _fetch_vectors(self, entry_ids: Sequence[int]) -> _Vectors:
        ids = np.array(entry_ids, dtype=int)
        entry_vectors = self._lexicon.get_vectors(
            [self._lexicon.get_entry(entry_id) for entry_id in entry_ids if entry_id]
        )
        vectors = np.zeros((len(ids), entry_vectors.shape[1]), dtype=np.float32)
        vectors[ids > 0] = entry_vectors
        return _Vectors(ids, vectors)
