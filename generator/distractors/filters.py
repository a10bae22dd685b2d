"""Filters that remove candidates which may also be correct, without scoring them with the language model."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from generator.content.confusable_words import list_senses
from generator.corpus.ngrams import SENTENCE_BOUNDARY, get_lemma_sequence, iter_token_trigrams
from generator.distractors.candidates import Candidate, DistractorContext
from generator.japanese.parts_of_speech import CONTENT_CLASSES
from generator.lexicon.meaning import is_synonym_pair, is_variant_pair
from generator.nlp.readings.homographs import collect_spellings, find_word_homographs

if TYPE_CHECKING:  # spaCy takes seconds to import
    from generator.nlp.dependencies import Dependency

CandidateCheck = Callable[[Candidate], str | None]  # returns the reason to remove the candidate, or None
Filter = Callable[[DistractorContext], CandidateCheck]

_CORPUS_FILTERS = {"trigram", "dependency"}


def filter_candidates(
    context: DistractorContext, candidates: Iterable[Candidate], filters: Mapping[str, Filter]
) -> list[Candidate]:
    """Return the `candidates` that pass `filters`, and set `removed_by` on the others.

    If `filter_logic` is "and", which is the rule of Jiang and Lee, a corpus filter counts only if both match.
    """
    checks = {name: make_check(context) for name, make_check in filters.items()}
    passed = []
    for candidate in candidates:
        details = {name: detail for name, check in checks.items() if (detail := check(candidate))}
        if context.options.filter_logic == "and" and not details.keys() >= _CORPUS_FILTERS:
            details = {name: detail for name, detail in details.items() if name not in _CORPUS_FILTERS}
        candidate.removed_by = " and ".join(details)
        candidate.filter_detail = "; ".join(details.values())
        if not details:
            passed.append(candidate)
    return passed


def make_same_word_check(context: DistractorContext) -> CandidateCheck:
    """Return a check that removes the key itself and every other correct reading or spelling of it."""
    target = context.target
    lexicon = context.resources.lexicon
    correct_texts = {
        target.answer,
        *target.reading.possible,
        *(text.removesuffix(target.rest_of_word) for text in collect_spellings(target.word, lexicon)),
    }

    def check_candidate(candidate: Candidate) -> str | None:
        entry = candidate.entry
        is_variant = (
            context.kind == "orthography" and is_variant_pair(target.key, entry) and is_synonym_pair(target.key, entry)
        )
        return "a way to write or read the key" if candidate.text in correct_texts or is_variant else None

    return check_candidate


def make_dictionary_check(context: DistractorContext) -> CandidateCheck:
    """Return a check that removes variants and synonyms of every entry that the key may be in this sentence."""
    target = context.target
    resources = context.resources
    keys = [target.key]
    if not target.reading.resolved:
        keys += [
            homograph.entry for homograph in find_word_homographs(target.word, resources.lexicon) if homograph.in_use
        ]
    if target.is_written_in_kana:  # the kana converter may have selected the wrong homophone
        keys += [
            word.entry
            for spelling in context.list_spellings(target.key, target.answer)
            for word in resources.segmenter.segment(spelling)[:1]
            if word.entry
        ]

    def check_candidate(candidate: Candidate) -> str | None:
        for key in keys:
            if is_variant_pair(key, candidate.entry) or is_synonym_pair(key, candidate.entry):
                return f"close to {key.lemma}"
        return None

    return check_candidate


def make_interchangeable_check(context: DistractorContext) -> CandidateCheck:
    """Return a check that removes the key's variants, and what the table excludes for the key in either direction."""
    key, lexicon = context.target.key, context.resources.lexicon
    excluded = {entry for sense in list_senses(key, lexicon) for entry in sense.excluded}

    def check_candidate(candidate: Candidate) -> str | None:
        excludes_key = any(key in sense.excluded for sense in list_senses(candidate.entry, lexicon))
        is_interchangeable = candidate.entry in excluded or excludes_key or is_variant_pair(key, candidate.entry)
        return f"interchangeable with {key.lemma}" if is_interchangeable else None

    return check_candidate


def make_in_sentence_check(context: DistractorContext) -> CandidateCheck:
    sentence_lemmas = {word.lemma for word in context.target.words}
    return lambda candidate: "it is in the sentence" if candidate.entry.lemma in sentence_lemmas else None


def make_corrections_check(context: DistractorContext) -> CandidateCheck:
    def check_candidate(candidate: Candidate) -> str | None:
        if context.options.correction_index.is_excluded(context.target.lemma, candidate.entry.lemma, candidate.text):
            return "the course has ruled it out"
        return None

    return check_candidate


def make_trigram_check(context: DistractorContext) -> CandidateCheck:
    target = context.target
    statistics = context.resources.corpus_statistics
    left = [SENTENCE_BOUNDARY, *get_lemma_sequence(target.words[: target.first])][-1]
    right = [*get_lemma_sequence(target.words[target.last :]), SENTENCE_BOUNDARY][0]
    return lambda candidate: _find_attested([(left, candidate.entry.lemma, right)], statistics.count_trigram)


def make_dependency_check(context: DistractorContext) -> CandidateCheck:
    """Return a check that removes a candidate which occurs in one of the key's dependencies in the corpus.

    The sentence is parsed once, with the key, because a candidate has the same part of speech. It is not parsed at all
    unless the corpus has a candidate in some dependency with one of its words.
    """
    statistics = context.resources.corpus_statistics
    key = context.target.word
    other_lemmas = [w.lemma for w in context.target.words if w is not key and w.part_of_speech in CONTENT_CLASSES]
    edges: list[Dependency] | None = None

    def check_candidate(candidate: Candidate) -> str | None:
        nonlocal edges
        if edges is None:
            if not statistics.has_dependency(candidate.entry.lemma, other_lemmas):
                return None
            parse = next(context.resources.parser.parse([context.target.words]))
            edges = [edge for edge in parse if key in (edge.head, edge.child)]
        triples = (
            (edge.relation, *(candidate.entry.lemma if word is key else word.lemma for word in (edge.head, edge.child)))
            for edge in edges
        )
        return _find_attested(triples, statistics.count_dependency)

    return check_candidate


def make_ngram_check(context: DistractorContext) -> CandidateCheck:
    """Return Andersson's check: no token trigram around the candidate's first token may occur in the corpus."""
    target = context.target
    resources = context.resources
    before = [token for word in target.words[: target.first] for token in word.tokens]
    after = [token for word in target.words[target.last :] for token in word.tokens]

    def check_candidate(candidate: Candidate) -> str | None:
        tokens = [
            token
            for word in resources.segmenter.segment(target.format_standard_spelling(candidate.entry))
            for token in word.tokens
        ]
        return _find_attested(
            ((gram,) for gram in iter_token_trigrams([*before[-2:], *[*tokens, *after][:3]])),
            resources.corpus_statistics.count_ngram,
        )

    return check_candidate


def _find_attested(patterns: Iterable[tuple[str, ...]], get_count: Callable[..., int]) -> str | None:
    """Return the first of `patterns` that occurs in the corpus, formatted with its count, or None."""
    return next((f"{' '.join(pattern)} ×{count}" for pattern in patterns if (count := get_count(*pattern))), None)
