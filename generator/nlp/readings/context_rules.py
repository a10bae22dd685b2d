"""The rule table for heteronyms. A rule selects readings if its cue, a regular expression, matches the context."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from generator.storage.tsv import read_table

# The notation of cues.
WORD_PLACEHOLDER = "_"
COMPOUND_BOUNDARY = "+"


class ContextRule(NamedTuple):
    rank: int  # rules are tried in the table's order
    readings: list[str]  # all are valid; the first is the usual one
    cue: re.Pattern[str] | None
    is_default: bool


def get_rules(spelling: str) -> list[ContextRule]:
    return _load_rules().get(unicodedata.normalize("NFKC", spelling), [])


@cache
def _load_rules() -> dict[str, list[ContextRule]]:
    rules: dict[str, list[ContextRule]] = {}
    for rank, (spelling, *fields) in enumerate(read_table(__package__, "heteronyms.tsv")):
        for field in fields:
            readings, _, cue = field.partition("=")
            pattern = cue.removeprefix("*").removeprefix("|")
            rule = ContextRule(rank, readings.split("/"), re.compile(pattern) if pattern else None, cue.startswith("*"))
            rules.setdefault(spelling, []).append(rule)
    return rules
