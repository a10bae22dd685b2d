"""Features of the similarity between a key and other words, vectorised over thousands of words."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from generator.japanese.parts_of_speech import CONTENT_CLASSES, LIGHT_WORDS
from generator.japanese.phonology import remove_voicing_and_length
from generator.japanese.script import HIRAGANA, KANJI, KATAKANA, Script, detect_script, extract_kanji, to_hiragana
from generator.lexicon.entry import Entry
from generator.lexicon.meaning import extract_english_words, get_antonym_groups, get_categories
from generator.lexicon.store import Lexicon
from generator.model import LEVELS
from generator.storage.vector_math import compute_dot_products
from generator.storage.weights import Features
from generator.targets.cloze_target import ClozeTarget

# A rare word uses a neighbour's vector, so a cosine above this value shows only that the words are related.
_BORROWED_VECTOR_COSINE = 0.99


class _WordAttributes(NamedTuple):
    sound: str
    plain_sound: str  # without voicing and length, which learners mishear
    shape: str  # the sequence of scripts: KK for 勉強 and 予約, Ka for 食べる and 飲む
    rhythm: str  # equal for どきどき and にこにこ, and for はっきり and ゆっくり
    script: str
    level: int
    letters: int
    morae: int
    frequency: float
    listed: bool
    basic: bool
    senses: float
    transitivity: int
    has_vector: bool


@lru_cache(maxsize=20_000)
def _compute_attributes(entry: Entry) -> _WordAttributes:
    sound = to_hiragana(entry.reading)
    midpoint = len(sound) // 2
    shape = re.sub(f"[{KATAKANA}ー]+", "A", re.sub(f"[{HIRAGANA}]+", "a", re.sub(f"[{KANJI}]", "K", entry.lemma)))
    return _WordAttributes(
        sound=sound,
        plain_sound=remove_voicing_and_length(sound),
        shape=shape,
        rhythm="twice"
        if midpoint > 1 and sound[1:midpoint] == sound[midpoint + 1 :]
        else re.sub("[^っんりとに]", ".", sound),
        script=detect_script(entry.lemma).value,
        level=LEVELS.index(entry.level),
        letters=len(entry.lemma),
        morae=len(sound),
        frequency=entry.frequency or 3.0,  # wordfreq lacks compounds
        listed=entry.listed,
        basic=entry.basic,
        senses=float(np.log1p(len(entry.glosses))),
        transitivity={True: 1, False: -1, None: 0}[entry.transitive],
        has_vector=entry.vector is not None,
    )


_SET_ATTRIBUTES: dict[str, Callable[[Entry], Iterable[Hashable]]] = {
    "kanji": lambda entry: set(extract_kanji(entry.lemma)),
    "category": get_categories,
    "opposition": get_antonym_groups,
    "english": lru_cache(maxsize=20_000)(lambda entry: extract_english_words(entry.glosses[:6])),
    "class": lambda entry: entry.classes,
}


class WordTable:
    def __init__(self, words: Sequence[Entry], lexicon: Lexicon) -> None:
        self.words = words
        self._row_by_word = {word: row for row, word in enumerate(words)}
        self._lexicon = lexicon
        self._vectors = lexicon.get_vectors(words)
        attributes = list(map(_compute_attributes, words))
        self._columns = {
            name: np.array([row[index] for row in attributes]) for index, name in enumerate(_WordAttributes._fields)
        }
        self._texts = {name: self._columns[name].tolist() for name in ("sound", "plain_sound")}
        self._texts["lemma"] = [word.lemma for word in words]
        self._class_counts = np.array([len(word.classes) for word in words])
        self._inverted_index: dict[tuple[str, Hashable], list[int]] = defaultdict(list)
        for row, word in enumerate(words):
            for name, get_values in _SET_ATTRIBUTES.items():
                for value in get_values(word):
                    self._inverted_index[name, value].append(row)

    def get_rows(self, words: Iterable[Entry]) -> list[int]:
        """Return the row indices of `words`, omitting the words that are not in the table."""
        return [self._row_by_word[word] for word in words if word in self._row_by_word]

    def find_rows_ending_in(self, kana: str) -> NDArray[np.intp]:
        return np.flatnonzero(np.char.endswith(self._columns["sound"], kana))

    def compute_features(self, target: ClozeTarget) -> Features:
        return (
            self._compute_meaning_features(target)
            | self._compute_spelling_features(target)
            | self._compute_sound_features(target)
            | self._compute_usage_features(target)
        )

    def _compute_meaning_features(self, target: ClozeTarget) -> Features:
        cosine = compute_dot_products(self._vectors, self._lexicon.get_vectors([target.key])[0])
        cosine = np.where(cosine > _BORROWED_VECTOR_COSINE, 0.5, cosine)
        topic_cosines = np.array(
            [
                compute_dot_products(self._vectors, vector)
                for vector in self._lexicon.get_vectors(get_topic_words(target) or [target.key])
            ]
        )
        return {
            "cosine": cosine,
            "cosine_above_quarter": np.maximum(cosine - 0.25, 0),
            "cosine_above_half": np.maximum(cosine - 0.5, 0),
            "cosine_if_advanced": _mask_unless(target.key.level in ("N2", "N1"), cosine),
            "no_cosine": ~self._columns["has_vector"] | (target.key.vector is None),
            "near_topic": topic_cosines.mean(axis=0),
            "nearest_topic": topic_cosines.max(axis=0),
            "same_category": self._count_shared_values("category", target.key) > 0,
            "opposite": self._count_shared_values("opposition", target.key) > 0,
            "shared_english": np.minimum(self._count_shared_values("english", target.key), 2),
        }

    def _compute_spelling_features(self, target: ClozeTarget) -> Features:
        columns = self._columns
        key = _compute_attributes(target.key)
        is_spelling_visible = not target.is_written_in_kana
        shares_kanji = self._count_shared_values("kanji", target.key) > 0
        has_same_shape = columns["shape"] == key.shape
        prefix_length = self._compare_texts("lemma", target.key.lemma, Prefix.similarity)
        suffix_length = self._compare_texts("lemma", target.key.lemma, Postfix.similarity)
        katakana = Script.KATAKANA.value
        return {
            "shared_kanji": _mask_unless(is_spelling_visible, shares_kanji),
            "shared_kanji_unseen": _mask_unless(not is_spelling_visible, shares_kanji),
            "same_beginning": _mask_unless(is_spelling_visible, np.minimum(prefix_length, 2)),
            "same_ending": _mask_unless(is_spelling_visible, np.minimum(suffix_length, 3)),
            "same_shape": _mask_unless(is_spelling_visible, has_same_shape),
            "same_shape_unseen": _mask_unless(not is_spelling_visible, has_same_shape),
            "same_script": _mask_unless(is_spelling_visible, columns["script"] == key.script),
            "odd_katakana": (columns["script"] == katakana) != (key.script == katakana),
            "letters_apart": _mask_unless(is_spelling_visible, abs(columns["letters"] - key.letters)),
        }

    def _compute_sound_features(self, target: ClozeTarget) -> Features:
        key = _compute_attributes(target.key)
        in_kana = target.is_written_in_kana or key.script != Script.KANJI.value
        sound = self._compare_texts("sound", key.sound, Levenshtein.normalized_similarity)
        plain = self._compare_texts("plain_sound", key.plain_sound, Levenshtein.normalized_similarity)
        morae_apart = abs(self._columns["morae"] - key.morae)
        return {
            "sound": sound,
            "sound_in_kana": _mask_unless(in_kana, sound),
            "sound_above_half": np.maximum(sound - 0.5, 0),
            "plain_sound_above_half": np.maximum(plain - 0.5, 0),
            "same_first_sounds": np.minimum(self._compare_texts("sound", key.sound, Prefix.similarity), 2),
            "same_last_sounds": np.minimum(self._compare_texts("sound", key.sound, Postfix.similarity), 3),
            "same_rhythm": _mask_unless(key.script == Script.HIRAGANA.value, self._columns["rhythm"] == key.rhythm),
            "morae_apart": morae_apart,
            "morae_apart_in_kana": _mask_unless(in_kana, morae_apart),
        }

    def _compute_usage_features(self, target: ClozeTarget) -> Features:
        """Return the features of level, register and grammar."""
        columns = self._columns
        key = _compute_attributes(target.key)
        level_difference = columns["level"] - key.level
        shared_class_counts = self._count_shared_values("class", target.key)
        union_sizes = self._class_counts + len(target.key.classes) - shared_class_counts
        return {
            "same_level": level_difference == 0,
            "levels_above": np.maximum(level_difference, 0),
            "levels_below": np.maximum(-level_difference, 0),
            "listed": columns["listed"],
            "basic": columns["basic"],
            "frequency": columns["frequency"],
            "frequency_apart": abs(columns["frequency"] - key.frequency),
            "senses": columns["senses"],
            "same_classes": shared_class_counts / np.maximum(union_sizes, 1),
            "same_transitivity": columns["transitivity"] * key.transitivity,
        }

    def _count_shared_values(self, name: str, key: Entry) -> NDArray[np.float64]:
        counts = np.zeros(len(self.words))
        for value in _SET_ATTRIBUTES[name](key):
            counts[self._inverted_index.get((name, value), [])] += 1
        return counts

    def _compare_texts(self, name: str, text: str, scorer: Callable[..., Any]) -> NDArray[np.float32]:
        return np.asarray(process.cdist([text], self._texts[name], scorer=scorer)[0], dtype=np.float32)


def _mask_unless(is_active: bool, values: NDArray[Any]) -> NDArray[Any]:
    """Return `values` if `is_active`, and zeros of the same shape and type otherwise."""
    return values if is_active else np.zeros_like(values)


def get_topic_words(target: ClozeTarget) -> list[Entry]:
    """Return the entries of the content words in the sentence, except the target's."""
    other_words = (*target.words[: target.first], *target.words[target.last :])
    return [
        word.entry
        for word in other_words
        if word.entry and word.part_of_speech in CONTENT_CLASSES and word.lemma not in LIGHT_WORDS
    ]
