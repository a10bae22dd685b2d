"""Semantic relations between entries, from the dictionary and the category table."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from generator.japanese.script import to_hiragana
from generator.lexicon.entry import Entry
from generator.storage.tsv import read_table

_STOP_WORDS = {"the", "and", "one", "for", "with", "from", "out", "etc", "esp", "someone", "something"}
_GLOSS_NOISE = re.compile(r"\(.*?\)|^(to be|to get|to become|to|an?|the) ")


def is_variant_pair(first: Entry, second: Entry) -> bool:
    """Return whether the entries have the same reading (暖かい and 温かい) or share a spelling (止める)."""
    has_same_reading = to_hiragana(first.reading) == to_hiragana(second.reading)
    return has_same_reading or not set(first.spellings).isdisjoint(second.spellings)


def is_synonym_pair(first: Entry, second: Entry) -> bool:
    """Return whether the entries share a gloss, or one has a cross-reference to the other."""
    is_cross_referenced = not first.related.isdisjoint(second.forms) or not second.related.isdisjoint(first.forms)
    return is_cross_referenced or not _normalize_glosses(first).isdisjoint(_normalize_glosses(second))


def get_categories(entry: Entry) -> frozenset[int]:
    """Return the ids of the categories of `entry`. Words of a category, such as colours, fit the same sentences."""
    return frozenset(_load_group_ids(antonyms=False).get(entry.lemma, ()))


def get_antonym_groups(entry: Entry) -> frozenset[int]:
    """Return the ids of the antonym groups of `entry`. Two words that share a group are antonyms."""
    return frozenset(_load_group_ids(antonyms=True).get(entry.lemma, ()))


def extract_english_words(glosses: Iterable[str]) -> frozenset[str]:
    """Return the lowercase words of at least three letters in `glosses`, without stop words."""
    return frozenset(re.findall("[a-z]{3,}", " ".join(glosses).lower())) - _STOP_WORDS


@cache
def _load_group_ids(*, antonyms: bool) -> dict[str, list[int]]:
    """Return, by lemma, the indices of its antonym rows or of its other rows in the category table."""
    group_ids = defaultdict(list)
    for group_id, (name, lemmas) in enumerate(read_table(__package__, "categories.tsv")):
        is_antonym_group = name == "opposites"
        if is_antonym_group == antonyms:
            for lemma in lemmas.split():
                group_ids[lemma].append(group_id)
    return group_ids


@lru_cache(maxsize=20_000)
def _normalize_glosses(entry: Entry) -> frozenset[str]:
    return frozenset(_GLOSS_NOISE.sub("", gloss.lower()).strip() for gloss in entry.glosses) - {""}
