"""The input of one masked prediction."""

from typing import NamedTuple


class Query(NamedTuple):
    """The token ids of a sentence that contains masks, and the masked position to predict."""

    ids: tuple[int, ...]
    position: int
