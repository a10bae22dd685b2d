"""A kanji entry. The compiled lexicon stores the field names: raise `DATA_VERSION` if one changes."""

from dataclasses import dataclass

from generator.model import Level


@dataclass(frozen=True, slots=True)
class Kanji:
    literal: str
    on: tuple[str, ...]  # in hiragana
    kun: tuple[str, ...]  # with a dot before the okurigana: た.べる
    in_names: tuple[str, ...]  # nanori: readings that occur only in names
    level: Level | None  # None if it is not in the JLPT list
    components: tuple[str, ...]
    strokes: tuple[str, ...]  # SVG paths, in stroke order
