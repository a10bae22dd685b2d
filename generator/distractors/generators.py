"""The criteria of Jiang and Lee and of CADGS. Each ranks words by one measure of similarity to the key."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice

from generator.distractors.candidates import Candidate, DistractorContext
from generator.japanese.script import Script, count_japanese, detect_script, extract_kanji
from generator.lexicon.entry import Entry
from generator.model import Context

RankedEntries = Iterable[tuple[Entry, float]]
Criterion = Callable[[DistractorContext], RankedEntries]
ScoreRanges = Mapping[Context, tuple[float, float]]

_DEFAULT_CANDIDATE_COUNT = 30
# Enough candidates must remain where most words that are similar to the key would fit the sentence.
_CANDIDATE_COUNTS = {"likeness": 120}
_NEIGHBOUR_COUNT = 200
_FILLER_COUNT = 200
_PROBABILITY_RANGES: ScoreRanges = {"open": (0.005, 0.1), "closed": (0.005, 0.9)}


def generate_candidates(context: DistractorContext, criteria: Mapping[str, Criterion]) -> list[Candidate]:
    """Return the best words of each of `criteria`. A candidate's `source` is the first criterion that ranks it."""
    candidates: dict[Entry, Candidate] = {}
    for source, criterion in criteria.items():
        max_count = _CANDIDATE_COUNTS.get(source, _DEFAULT_CANDIDATE_COUNT)
        for entry, score, text in islice(_iter_usable_options(context, criterion(context)), max_count):
            candidates.setdefault(entry, Candidate(entry, text, 0.0)).sources[source] = score
    cosines = context.resources.lexicon.compute_cosines(context.target.key, list(candidates))
    for candidate, cosine in zip(candidates.values(), cosines, strict=True):
        candidate.cosine = cosine
    return list(candidates.values())


def _iter_usable_options(context: DistractorContext, ranked: RankedEntries) -> Iterator[tuple[Entry, float, str]]:
    seen = {context.target.key}
    for entry, score in ranked:
        if entry not in seen and (text := context.format_option(entry)):
            yield entry, score, text
        seen.add(entry)


def rank_by_frequency(context: DistractorContext) -> RankedEntries:
    target = context.target
    return _filter_allowed_entries(
        context, context.resources.corpus_statistics.find_by_frequency(target.key.id, target.word.part_of_speech)
    )


def rank_by_spelling(context: DistractorContext, *, kanji_first: bool = False) -> RankedEntries:
    """Rank the words that share a character with the key.

    With `kanji_first`, a key that has kanji is matched by its kanji only, because okurigana match too many words.
    """
    target = context.target
    characters = (
        get_distinctive_characters(target.key.lemma)
        if kanji_first
        else set(filter(count_japanese, target.key.lemma)) - {"ー"}
    )
    return _filter_allowed_entries(
        context,
        context.resources.corpus_statistics.find_by_frequency(target.key.id, target.word.part_of_speech, characters),
    )


def rank_by_cooccurrence(context: DistractorContext, *, by_context: bool = False) -> RankedEntries:
    """Rank by PMI with the key's surface form, or with its lemma if that gives no words.

    With `by_context`, rank by PMI² if the context is open.
    """
    word = context.target.word
    squared = by_context and context.context_type == "open"
    associations = (
        context.resources.corpus_statistics.find_associations(text, word.part_of_speech, squared=squared)
        for text in (word.text, word.lemma)
    )
    return _filter_allowed_entries(context, next(filter(None, associations), []))


def rank_by_similarity(context: DistractorContext, *, ranges: ScoreRanges | None = None) -> RankedEntries:
    """Rank the key's nearest neighbours in the corpus's vectors, or in the lexicon's if the corpus has none."""
    target = context.target
    resources = context.resources
    if vectors := resources.corpus_statistics.vectors:
        neighbours = vectors.find_neighbours((target.word.text, target.key.lemma), _NEIGHBOUR_COUNT)
        return _filter_by_range(context, ranges, _filter_allowed_entries(context, look_up_entries(context, neighbours)))
    return _filter_by_range(
        context,
        ranges,
        _filter_allowed_entries(context, resources.lexicon.find_neighbours(target.key, _NEIGHBOUR_COUNT)),
    )


def rank_pool_by_similarity(context: DistractorContext, *, ranges: ScoreRanges) -> RankedEntries:
    """Rank the whole pool by cosine with the key, because few of a word's 200 nearest neighbours are N5 words."""
    words = list(context.pool.values())
    cosines = context.resources.lexicon.compute_cosines(context.target.key, words)
    return _filter_by_range(context, ranges, sorted(zip(words, cosines, strict=True), key=lambda pair: -pair[1]))


def rank_by_context(context: DistractorContext) -> RankedEntries:
    """Rank words by their probability in the blank."""
    fillers = context.cloze.predict_fillers(_FILLER_COUNT)
    min_probability, _ = _PROBABILITY_RANGES[context.context_type]
    probable_fillers = ((text, probability) for text, probability in fillers if probability >= min_probability)
    return _filter_by_range(
        context, _PROBABILITY_RANGES, _filter_allowed_entries(context, look_up_entries(context, probable_fillers))
    )


def get_distinctive_characters(lemma: str) -> set[str]:
    return set(extract_kanji(lemma) if detect_script(lemma) is Script.KANJI else lemma) - {"ー", "々"}


def look_up_entries(context: DistractorContext, texts: Iterable[tuple[str, float]]) -> Iterator[tuple[int, float]]:
    """Yield the entry id and score of each of `texts` that is one dictionary word, and not a fragment of one."""
    for text, score in texts:
        words = context.resources.segmenter.segment(text)
        if words and words[0].entry and not any(word.entry for word in words[1:]):
            yield words[0].entry.id, score


def _filter_allowed_entries(context: DistractorContext, ranked: Iterable[tuple[int, float]]) -> RankedEntries:
    return ((entry, score) for entry_id, score in ranked if (entry := context.get_allowed_entry(entry_id)))


def _filter_by_range(context: DistractorContext, ranges: ScoreRanges | None, ranked: RankedEntries) -> RankedEntries:
    if ranges is None:
        return ranked
    low, high = ranges[context.context_type]
    return ((entry, score) for entry, score in ranked if low <= score <= high)
