"""The language model of the lattice: word costs, and bigram counts over context classes.

A context class groups the words that have the same grammar, like a context id in MeCab. The stored fields call it a
`kind`. The compiled file stores the names or positions of those fields: raise `DATA_VERSION` if they change.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

import msgspec

from generator.japanese.inflection import Form, StemForm, build_stems
from generator.japanese.parts_of_speech import CONTENT_CLASSES, INFLECTING_CLASSES, Conjugation, PartOfSpeech
from generator.japanese.script import Script, detect_script, is_hiragana, to_hiragana
from generator.lexicon.entry import Entry, Flag
from generator.model import Level
from generator.nlp.segmenter import Word

STATISTICS_FILE = "statistics.msgpack"
BOUNDARY_CONTEXT = "\n"  # the context class of the start and end of a sentence

# A text in kana is for beginners, so easy words are far more likely than their frequency indicates.
_LEVEL_WEIGHTS: dict[Level, float] = {"N5": 40, "N4": 20, "N3": 4, "N2": 2, "N1": 1}
_UNLISTED_WEIGHT = 0.4
_KANA_NUMBER_COST = 4.0  # nats; even beginners write most numbers in digits
_MIN_LEXICALIZED_COUNT = 60  # a word with this many occurrences has its own context class (こと, なる)
_OPEN_CLASSES = CONTENT_CLASSES | {PartOfSpeech.NAME, PartOfSpeech.NUMBER, PartOfSpeech.COUNTER, PartOfSpeech.SYMBOL}
_DISTINCTIVE_CLASSES = (PartOfSpeech.TAKES_SURU, PartOfSpeech.NA_ADJECTIVE, PartOfSpeech.ADVERB, PartOfSpeech.NOUN)
# These stems conjugate like an ichidan verb.
_ICHIDAN_STEM_FORMS = (
    StemForm.CAUSATIVE,
    StemForm.CAUSATIVE_PASSIVE,
    StemForm.PASSIVE,
    StemForm.POTENTIAL,
    StemForm.SHORT_POTENTIAL,
)
_ADJECTIVE_STEM_FORMS = {StemForm.ADJECTIVE_PLAIN, StemForm.ADJECTIVE_LOOKS, StemForm.ADJECTIVE_STEM}


class Unit(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """An uninflected word, or one stem of a verb or adjective."""

    spelling: str
    kind: str  # the left context class
    cost: float  # -log P(word | kind)
    entry: int | None = None  # the entry id
    step: str | None = None  # the name of the `StemForm`


class Ending(msgspec.Struct, array_like=True, frozen=True):
    rest: str  # the suffix after the stem
    kind: str  # the right context class
    cost: float


class Statistics(msgspec.Struct):
    units: dict[str, list[Unit]]  # by kana
    endings: dict[str, list[Ending]]  # by the name of the `StemForm`
    follows: dict[str, dict[str, int]]  # bigram counts, by right context class and the next left context class
    kinds: dict[str, int]  # unigram counts, by left context class
    own_kinds: frozenset[str]  # the lemmas that are context classes of their own


@lru_cache(maxsize=1)
def load_statistics(directory: Path) -> Statistics:
    """The result is read-only, so it is cached and shared by a web server's threads."""
    return msgspec.msgpack.decode((directory / STATISTICS_FILE).read_bytes(), type=Statistics)


def get_entry_context(entry: Entry, lexicalized_lemmas: frozenset[str]) -> str:
    """Return the context class of `entry`."""
    if entry.lemma in lexicalized_lemmas and entry.listed:
        return entry.lemma
    if entry.conjugation:
        is_adjective = entry.conjugation in (Conjugation.ADJECTIVE, Conjugation.II)
        return f"{is_adjective} {entry.transitive}"
    return " ".join(pos for pos in _DISTINCTIVE_CLASSES if pos in entry.classes) or PartOfSpeech.NOUN


def get_word_contexts(word: Word, lexicalized_lemmas: frozenset[str]) -> tuple[str, str]:
    """Return the left and right context classes of `word`."""
    if word.part_of_speech not in _OPEN_CLASSES or word.text in "、。":
        return word.text, word.text
    if word.part_of_speech not in CONTENT_CLASSES or word.entry is None:
        return word.part_of_speech, word.part_of_speech
    left_context = get_entry_context(word.entry, lexicalized_lemmas)
    form = _get_inflected_form(word)
    return left_context, _get_ending_context(form) if form else left_context


def _get_inflected_form(word: Word) -> Form | None:
    return word.form if word.part_of_speech in INFLECTING_CLASSES else None


def _get_ending_context(form: Form) -> str:
    return f"-{form.suffix[-2:]}" if len(form.suffix) > 1 else f"-{form.stem_form.name}{form.suffix}"


def build_statistics(output_directory: Path, sentences: Sequence[Sequence[Word]], entries: Iterable[Entry]) -> None:
    """Write `STATISTICS_FILE`, estimated from the corpus `sentences` and the dictionary `entries`."""
    words = [word for sentence in sentences for word in sentence]
    entry_counts = Counter(word.entry for word in words if word.entry and word.part_of_speech in CONTENT_CLASSES)
    lexicalized_lemmas = frozenset(
        entry.lemma for entry, count in entry_counts.items() if count >= _MIN_LEXICALIZED_COUNT
    )

    bigram_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    unigram_counts: Counter[str] = Counter()
    for sentence in sentences:
        contexts = [get_word_contexts(word, lexicalized_lemmas) for word in sentence]
        previous_context = BOUNDARY_CONTEXT
        for left_context, right_context in [*contexts, (BOUNDARY_CONTEXT, BOUNDARY_CONTEXT)]:
            bigram_counts[previous_context][left_context] += 1
            unigram_counts[left_context] += 1
            previous_context = right_context

    units = defaultdict(list)
    dictionary_units = _iter_dictionary_units(entries, entry_counts, lexicalized_lemmas)
    corpus_units = _iter_corpus_units(words, unigram_counts, lexicalized_lemmas)
    for kana, unit in chain(dictionary_units, corpus_units):
        if is_hiragana(kana):
            units[kana].append(unit)
    statistics = Statistics(
        units=units,
        endings=_build_endings(words),
        follows={context: dict(counts) for context, counts in bigram_counts.items()},
        kinds=unigram_counts,
        own_kinds=lexicalized_lemmas,
    )
    (output_directory / STATISTICS_FILE).write_bytes(msgspec.msgpack.encode(statistics))


def _iter_dictionary_units(
    entries: Iterable[Entry], entry_counts: Counter[Entry], lexicalized_lemmas: frozenset[str]
) -> Iterator[tuple[str, Unit]]:
    """Yield the kana and unit of each common word. Its probability interpolates its prior and its corpus count."""
    entries_by_context = defaultdict(list)
    for entry in entries:
        is_usable = (entry.common or entry.listed) and entry.flags.isdisjoint({Flag.ARCHAIC, Flag.VULGAR})
        is_function_word = not entry.classes or entry.classes[0] in (PartOfSpeech.PARTICLE, PartOfSpeech.AUXILIARY)
        if is_usable and not is_function_word and detect_script(entry.lemma) is not Script.KATAKANA:
            entries_by_context[get_entry_context(entry, lexicalized_lemmas)].append(entry)
            if PartOfSpeech.COUNTER in entry.all_classes:
                entries_by_context[PartOfSpeech.COUNTER].append(entry)

    for context, members in entries_by_context.items():
        priors = {entry: _compute_prior(entry) for entry in members}
        total_prior = sum(priors.values())
        total_count = sum(entry_counts[entry] for entry in members) + 1
        for entry in members:
            cost = -math.log(0.7 * priors[entry] / total_prior + 0.3 * entry_counts[entry] / total_count)
            for kana, spelling in _iter_spellings(entry):
                if entry.conjugation is None:
                    yield kana, Unit(spelling, context, cost, entry.id)
                    continue
                stems = build_stems(spelling, entry.conjugation)
                for stem_form, kana_stem in build_stems(kana, entry.conjugation).items():
                    if stem_form in stems:
                        yield kana_stem, Unit(stems[stem_form], context, cost, entry.id, stem_form.name)


def _iter_spellings(entry: Entry) -> Iterator[tuple[str, str]]:
    """Yield each common reading with the usual spelling, and with the kanji if they are also common (しかる)."""
    readings = [kana for kana in entry.readings if kana in entry.common_forms] or [entry.reading]
    for kana in map(to_hiragana, readings):
        if not is_hiragana(entry.lemma):
            yield kana, entry.lemma
            continue
        yield kana, kana
        if entry.spellings and entry.spellings[0] in entry.common_forms:
            yield kana, entry.spellings[0]


def _compute_prior(entry: Entry) -> float:
    """Return the unnormalized probability of `entry` in a text for beginners."""
    if entry.frequency:
        frequency = min(entry.frequency, 5.5)
    elif entry.listed:  # wordfreq splits compounds, so a listed word with no frequency is not rare
        frequency = 4.0
    else:
        frequency = 2.5
    is_easy = entry.listed or (entry.basic and len(entry.reading) > 1)
    return float(10 ** (0.6 * frequency)) * (_LEVEL_WEIGHTS[entry.level] if is_easy else _UNLISTED_WEIGHT)


def _iter_corpus_units(
    words: Iterable[Word], unigram_counts: Counter[str], lexicalized_lemmas: frozenset[str]
) -> Iterator[tuple[str, Unit]]:
    """Yield the kana and unit of each particle, auxiliary, affix, counter and name in `words`."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for word in words:
        if word.part_of_speech not in CONTENT_CLASSES and detect_script(word.text) in (Script.KANJI, Script.HIRAGANA):
            reading = "".join(token.reading for token in word.tokens)
            left_context, _ = get_word_contexts(word, lexicalized_lemmas)
            counts[reading, word.text, left_context] += 1
    for (reading, spelling, context), count in counts.items():
        cost = math.log(unigram_counts[context] / count)
        if context == PartOfSpeech.NUMBER:
            cost += _KANA_NUMBER_COST
        kana = spelling if is_hiragana(spelling) else reading
        yield kana, Unit(spelling, context, cost)


def _build_endings(words: Iterable[Word]) -> dict[str, list[Ending]]:
    """Return the inflectional endings of `words`, by the name of their `StemForm`."""
    form_counts = Counter(form for word in words if (form := _get_inflected_form(word)))
    # A suffix of one ichidan stem is valid after the others: 書けません implies 書かせません.
    source_stem_forms = (*_ICHIDAN_STEM_FORMS, StemForm.POLITE)
    suffixes = sorted({form.suffix for form in form_counts if form.stem_form in source_stem_forms and form.suffix})
    form_counts.update(Form(stem_form, suffix) for stem_form in _ICHIDAN_STEM_FORMS for suffix in suffixes)

    adjective_count = sum(count for form, count in form_counts.items() if form.stem_form in _ADJECTIVE_STEM_FORMS)
    verb_count = form_counts.total() - adjective_count
    endings = defaultdict(list)
    for form, count in form_counts.items():
        total_count = adjective_count if form.stem_form in _ADJECTIVE_STEM_FORMS else verb_count
        ending = Ending(form.suffix, _get_ending_context(form), math.log(total_count / count))
        endings[form.stem_form.name].append(ending)
    return endings
