"""Dot products and nearest-neighbour search without BLAS."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def compute_dot_products(rows: NDArray[Any], vector: NDArray[Any]) -> NDArray[Any]:
    """Return `rows @ vector` without BLAS, whose threads busy-wait afterwards and slow down the language model."""
    return np.asarray(np.einsum("ij,j->i", rows, vector))


def find_nearest_rows(table: NDArray[np.float32], row: int, count: int) -> list[tuple[int, float]]:
    """Return the index and cosine of the `count` other unit vectors in `table` nearest to `row`, nearest first."""
    cosines = compute_dot_products(table, table[row])
    nearest = np.argpartition(-cosines, min(count, len(table) - 1))[: count + 1].tolist()
    return sorted(((other, float(cosines[other])) for other in nearest if other != row), key=lambda pair: -pair[1])
