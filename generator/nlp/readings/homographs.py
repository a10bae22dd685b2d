"""The dictionary entries that share a spelling, including inflected forms: 行った is いった or おこなった."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from generator.japanese.inflection import Form, StemForm, detect_form
from generator.japanese.parts_of_speech import Conjugation
from generator.japanese.script import split_okurigana, to_hiragana
from generator.lexicon.entry import Entry, Flag
from generator.lexicon.store import Lexicon
from generator.nlp.segmenter import Word

_VERB_ENDINGS = "うくぐすつぬぶむる"
_MAX_OKURIGANA_LENGTH = 3  # before the last kana of a dictionary form


@dataclass(frozen=True)
class Homograph:
    spelling: str  # the dictionary form
    entry: Entry
    form: Form | None

    def inflect(self, dictionary_form: str) -> str | None:
        if self.form is None or self.entry.conjugation is None:
            return dictionary_form
        return self.form.apply(dictionary_form, self.entry.conjugation)

    @cached_property
    def readings(self) -> list[str]:
        return [kana for reading in self.entry.get_readings(self.spelling) if (kana := self.inflect(reading))]

    @cached_property
    def usual_readings(self) -> list[str]:
        """The first reading, and any others in common use."""
        common = [kana for kana in self.entry.get_readings(self.spelling) if kana in self.entry.common_forms]
        return list(dict.fromkeys([self.readings[0], *filter(None, map(self.inflect, common))]))

    @property
    def in_use(self) -> bool:
        """Whether `spelling` is a common spelling of `entry`."""
        entry = self.entry
        return self.spelling in entry.common_forms or (entry.listed and entry.lemma == self.spelling)


@lru_cache(maxsize=20_000)
def find_text_homographs(text: str, lexicon: Lexicon) -> Sequence[Homograph]:
    """Return the non-archaic entries that are spelled `text`, without regard to inflection."""
    return [
        Homograph(text, entry, None)
        for entry in lexicon.find_by_form(text)
        if entry.get_readings(text) and Flag.ARCHAIC not in entry.flags
    ]


def find_word_homographs(word: Word, lexicon: Lexicon) -> Sequence[Homograph]:
    """Return the non-archaic entries that have an inflected or uninflected form spelled `word.text`."""
    return _find_homographs(word.text, word.dictionary_form, word.entry.conjugation if word.entry else None, lexicon)


@lru_cache(maxsize=20_000)
def _find_homographs(
    text: str, dictionary_form: str, conjugation: Conjugation | None, lexicon: Lexicon
) -> Sequence[Homograph]:
    form = detect_form(text, dictionary_form, conjugation) if conjugation else None
    if form is None:
        return find_text_homographs(text, lexicon)
    homographs = _iter_inflected_homographs(text, dictionary_form, form, lexicon)
    return [homograph for homograph in homographs if homograph.readings]


def _iter_inflected_homographs(text: str, dictionary_form: str, form: Form, lexicon: Lexicon) -> Iterator[Homograph]:
    """Yield the entries with the kanji of `dictionary_form` that are spelled `text` in `form`."""
    stem, _ = split_okurigana(dictionary_form)
    spellings = [dictionary_form, *(stem + ending for ending in _VERB_ENDINGS), text[: len(stem) + 1] + "る"]
    for spelling in dict.fromkeys(spellings):
        for entry in lexicon.find_by_form(spelling):
            if not entry.conjugation or Flag.ARCHAIC in entry.flags:
                continue
            candidate_forms = [form]
            if entry.conjugation is Conjugation.GODAN:  # 入れない is also the potential of 入る
                candidate_forms.append(Form(StemForm.POTENTIAL, text[len(spelling) :]))
            for candidate_form in candidate_forms:
                if candidate_form.apply(spelling, entry.conjugation) == text:
                    yield Homograph(spelling, entry, candidate_form)
                    break


def collect_readings(text: str, lexicon: Lexicon) -> set[str]:
    """Return every reading of `text` in the word and kanji dictionaries, including inflected and rare ones."""
    readings = {
        to_hiragana(kana) for entry in lexicon.find_by_form(text) for kana in entry.get_readings(text) or entry.readings
    }
    stem, okurigana = split_okurigana(text)
    if okurigana:
        readings.update(_iter_inflected_readings(stem, okurigana, lexicon))
    if kanji := lexicon.get_kanji(stem):
        if not okurigana:
            readings.update(kanji.on)
        for kun in kanji.kun:
            sound, _, ending = kun.partition(".")
            if okurigana.startswith(ending[:-1]) and bool(ending) == bool(okurigana):
                readings.add(sound + okurigana)
    return readings


def _iter_inflected_readings(stem: str, okurigana: str, lexicon: Lexicon) -> Iterator[str]:
    """Yield the readings of `stem + okurigana` as a form of any verb or adjective that begins with `stem`."""
    for length in range(min(len(okurigana), _MAX_OKURIGANA_LENGTH) + 1):
        for ending in ("", "する", *_VERB_ENDINGS, "い"):
            spelling = stem + okurigana[:length] + ending
            for entry in lexicon.find_by_form(spelling):
                if entry.conjugation and (form := detect_form(stem + okurigana, spelling, entry.conjugation)):
                    yield from Homograph(spelling, entry, form).readings


def collect_spellings(word: Word, lexicon: Lexicon) -> set[str]:
    """Return every dictionary spelling of `word`, inflected like `word.text`."""
    if word.entry is None:
        return {word.text}
    inflect = Homograph(word.dictionary_form, word.entry, word.form).inflect
    return {word.text, *filter(None, map(inflect, word.entry.forms))}
