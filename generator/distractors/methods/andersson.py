"""The method of Andersson and Picazo-Sanchez. Its criteria rank words by their word score, from 0 to 1."""

import random
from collections.abc import Iterable
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from generator.distractors import filters
from generator.distractors.candidates import DistractorContext
from generator.distractors.generators import Criterion, RankedEntries, rank_by_similarity
from generator.distractors.methods.base import Method
from generator.japanese.phonology import to_romaji
from generator.japanese.script import extract_kanji, split_okurigana
from generator.lexicon.entry import Entry
from generator.model import LEVELS

_MAX_HOMONYM_DISTANCE = 3  # edit distance in romaji
_MAX_RANDOM_SCORE = 0.2


def _list_level_words(context: DistractorContext) -> list[Entry]:
    levels = LEVELS[: LEVELS.index(context.options.level or context.target.key.level) + 1]
    teachable = context.resources.lexicon.teachable
    return [entry for entry in teachable if entry.listed and entry.level in levels and not entry.is_offensive]


def _rank_homonyms(context: DistractorContext) -> RankedEntries:
    key_romaji = to_romaji(context.target.key.reading)
    homonyms = (
        entry
        for entry in context.pool.values()
        if Levenshtein.distance(key_romaji, to_romaji(entry.reading)) <= _MAX_HOMONYM_DISTANCE
    )
    return _rank_by_romaji_similarity(context, homonyms)


def _rank_by_hiragana(context: DistractorContext) -> RankedEntries:
    """Rank the words whose reading is as long as the key's and ends in the key's okurigana."""
    key = context.target.key
    _, okurigana = split_okurigana(key.lemma)
    entries = (
        entry
        for entry in context.pool.values()
        if len(entry.reading) == len(key.reading) and entry.reading.endswith(okurigana)
    )
    return _rank_by_romaji_similarity(context, entries)


def _rank_by_part_of_speech(context: DistractorContext) -> RankedEntries:
    rng = random.Random(f"{context.options.seed} {context.target.key.id}")
    entries = [entry for entry in context.pool.values() if context.target.word.part_of_speech in entry.classes]
    return _sort_by_score((entry, rng.uniform(0, _MAX_RANDOM_SCORE)) for entry in entries)


def _rank_phono_semantic_spellings(context: DistractorContext) -> RankedEntries:
    """Rank the spellings that replace one kanji of the key with one that shares a component. They need not be words."""
    target = context.target
    lexicon = context.resources.lexicon
    pool_literals = dict.fromkeys(literal for entry in context.pool.values() for literal in extract_kanji(entry.lemma))
    substitutes = [kanji for kanji in map(lexicon.get_kanji, pool_literals) if kanji and kanji.strokes]
    scored_entries: list[tuple[Entry, float]] = []
    for kanji in filter(None, map(lexicon.get_kanji, extract_kanji(target.word.dictionary_form))):
        components = {kanji.literal, *kanji.components}
        for substitute in substitutes:
            if substitute is kanji or components.isdisjoint((substitute.literal, *substitute.components)):
                continue
            spelling = target.word.dictionary_form.replace(kanji.literal, substitute.literal, 1)
            stroke_counts = (len(kanji.strokes), len(substitute.strokes))
            entry = replace(
                target.key,
                id=-1 - len(scored_entries),
                lemma=spelling,
                spellings=(spelling,),
                glosses=(),
                related=frozenset(),
                vector=None,
            )
            scored_entries.append((entry, min(stroke_counts) / max(stroke_counts)))
    return _sort_by_score(scored_entries)


def _rank_by_romaji_similarity(context: DistractorContext, entries: Iterable[Entry]) -> RankedEntries:
    key_romaji = to_romaji(context.target.key.reading)
    return _sort_by_score(
        (entry, Levenshtein.normalized_similarity(key_romaji, to_romaji(entry.reading))) for entry in entries
    )


def _sort_by_score(scored_entries: RankedEntries) -> RankedEntries:
    return sorted(scored_entries, key=lambda pair: -pair[1])


def _build_method(source: str, criterion: Criterion) -> Method:
    """Return the method for the one question kind that uses `criterion`, whose name is `source`."""
    return Method(
        list_pool=_list_level_words,
        criteria={"synonym": rank_by_similarity, source: criterion, "homonym": _rank_homonyms},
        filters={"same_word": filters.make_same_word_check, "ngram": filters.make_ngram_check},
    )


VOCABULARY_METHOD = _build_method("part_of_speech", _rank_by_part_of_speech)
READING_METHOD = _build_method("hiragana", _rank_by_hiragana)
ORTHOGRAPHY_METHOD = _build_method("phono_semantic", _rank_phono_semantic_spellings)
