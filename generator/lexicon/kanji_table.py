"""The kanji of the teachable words, with their shape vectors, meaning vectors and readings."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from generator.japanese.script import extract_kanji, to_hiragana
from generator.lexicon.alignment import split_reading
from generator.lexicon.kanji import Kanji
from generator.lexicon.store import Lexicon
from generator.model import LEVELS
from generator.storage.vector_math import compute_dot_products

_SOUNDS_FILE = "sounds.json"
_VECTORS_FILE = "vectors.npz"
_CANVAS_SIZE = 109  # KanjiVG's width and height
_GRID_SIZE = 10  # cells per side
_BLUR_RADIUS = 11  # in canvas units
_DIRECTION_COUNT = 4
_POINTS_PER_CURVE = 4
_SINGLE_KANJI_WORD_WEIGHT = 3  # in a kanji's meaning vector, relative to a compound


def build_kanji_table(output_directory: Path, lexicon: Lexicon) -> None:
    """Write the sound counts, shape vector and meaning vector of each kanji that a teachable word contains."""
    sound_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    word_vectors = defaultdict(list)
    for entry, vector in zip(lexicon.teachable, lexicon.get_vectors(lexicon.teachable), strict=True):
        weight = _SINGLE_KANJI_WORD_WEIGHT if len(extract_kanji(entry.lemma)) == 1 else 1
        for part in split_reading(entry.lemma, to_hiragana(entry.reading), lexicon):
            if len(part.written) == 1 and (kanji := lexicon.get_kanji(part.written)) and kanji.strokes:
                sound_counts[part.written][part.sound] += 1
                word_vectors[part.written].append(vector * weight)
    (output_directory / _SOUNDS_FILE).write_bytes(msgspec.json.encode(sound_counts))
    shapes = np.array([_compute_shape_vector(kanji.strokes) for kanji in map(lexicon.get_kanji, sound_counts) if kanji])
    meanings = np.array([np.sum(word_vectors[literal], axis=0) for literal in sound_counts])
    np.savez(
        output_directory / _VECTORS_FILE,
        shapes=_normalize_rows(_normalize_rows(shapes)),
        meanings=_normalize_rows(meanings),
    )


def _compute_shape_vector(strokes: Sequence[str]) -> NDArray[np.float64]:
    """Return the stroke length in each direction near each grid cell, a feature from handwriting recognition."""
    from svg.path import parse_path

    positions = np.linspace(0, 1, _POINTS_PER_CURVE)
    curves = [curve for stroke in strokes for curve in parse_path(stroke)]
    points = np.array([[curve.point(position) for position in positions] for curve in curves])  # complex: x + yi
    segments = np.diff(points).ravel()
    midpoints = (points[:, 1:] + points[:, :-1]).ravel() / 2
    cell_centres = (np.arange(_GRID_SIZE) + 0.5) * _CANVAS_SIZE / _GRID_SIZE
    x_weights = np.exp(-(((midpoints.real[:, None] - cell_centres) / _BLUR_RADIUS) ** 2))
    y_weights = np.exp(-(((midpoints.imag[:, None] - cell_centres) / _BLUR_RADIUS) ** 2))
    angles = np.arange(_DIRECTION_COUNT) * np.pi / _DIRECTION_COUNT
    direction_weights = np.cos(np.angle(segments)[:, None] - angles) ** 6
    histogram = np.einsum("p,pd,px,py->dxy", abs(segments), direction_weights, x_weights, y_weights)
    return np.asarray(np.sqrt(histogram).ravel())


def _normalize_rows(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    """Subtract the mean row, and scale each row to unit length."""
    centred = rows - rows.mean(axis=0)
    return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True), dtype=np.float32)


class KanjiTable:
    def __init__(self, directory: Path, lexicon: Lexicon) -> None:
        # The number of teachable words, by kanji and sound.
        self.sounds = msgspec.json.decode((directory / _SOUNDS_FILE).read_bytes(), type=dict[str, dict[str, int]])
        self.kanji: list[Kanji] = list(filter(None, map(lexicon.get_kanji, self.sounds)))
        self.row = {literal: row for row, literal in enumerate(self.sounds)}
        self.levels = np.array([LEVELS.index(kanji.level) if kanji.level else len(LEVELS) for kanji in self.kanji])
        self.uses = np.log1p([sum(counts.values()) for counts in self.sounds.values()])
        with np.load(directory / _VECTORS_FILE) as vectors:
            self._shapes = vectors["shapes"]
            self._meanings = vectors["meanings"]

    def get_rows(self, text: str) -> list[int]:
        """Return the row index of each character of `text` that is in the table."""
        return [self.row[character] for character in text if character in self.row]

    def get_shapes(self, text: str) -> NDArray[np.float32]:
        """Return the shape vector of each character of `text`, or zeros for one that is not in the table."""
        return self._select_vectors(text, self._shapes)

    def compute_shape_similarity(self, literal: str) -> NDArray[np.float32]:
        return compute_dot_products(self._shapes, self.get_shapes(literal)[0])

    def compute_meaning_similarity(self, literal: str) -> NDArray[np.float32]:
        return compute_dot_products(self._meanings, self._select_vectors(literal, self._meanings)[0])

    def _select_vectors(self, text: str, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        zeros = np.zeros_like(vectors[0])
        return np.array([vectors[self.row[character]] if character in self.row else zeros for character in text])

    @cached_property
    def rows_read_as(self) -> dict[str, list[int]]:
        """By sound, the rows of the kanji that have it in several words or as their first on reading."""
        rows = defaultdict(list)
        for row, kanji in enumerate(self.kanji):
            recurring_sounds = (sound for sound, word_count in self.sounds[kanji.literal].items() if word_count > 1)
            for sound in {*recurring_sounds, *kanji.on[:1]}:
                rows[sound].append(row)
        return dict(rows)

    @cached_property
    def syllables(self) -> Counter[str]:
        """The number of kanji with each on reading."""
        return Counter(on for kanji in self.kanji for on in kanji.on)
