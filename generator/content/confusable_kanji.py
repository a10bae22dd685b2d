"""The table of kanji that learners write in place of each other."""

from functools import cache
from typing import NamedTuple

from generator.storage.tsv import read_table


class KanjiSubstitutes(NamedTuple):
    """Each field has the best substitute first."""

    in_compound: str  # where the kanji has its Sino-Japanese reading
    alone: str  # or with okurigana


@cache
def load_kanji_substitutes() -> dict[str, KanjiSubstitutes]:
    return {literal: KanjiSubstitutes(*cells) for literal, *cells in read_table(__package__, "confusables/kanji.tsv")}
