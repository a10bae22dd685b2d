"""Detection of the inflected form of a verb or adjective, and its application to another word.

Only the first suffix of a chain depends on the word's conjugation. In 食べさせられたくなかった that gives the
causative stem 食べさせ; the remainder, られたくなかった, is the same after 書かせ or 来させ. A `Form` is therefore
a `StemForm` and a suffix.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

from generator.japanese.parts_of_speech import Conjugation


class StemForm(Enum):
    """The stems of an inflected word, in the order in which `detect_form` tries them.

    Each value is a sample ending, which keeps the members distinct, and a pattern that the suffix must match.
    The compiled kana statistics store the member names.
    """

    CAUSATIVE = "させ", ""
    CAUSATIVE_PASSIVE = "かされ", ""
    PASSIVE = "られ", ""
    SHORT_CAUSATIVE = "かす", "す|さ[なず]|し[たてま]"
    CONDITIONAL = "れば", ""
    POTENTIAL = "れ", "."
    SHORT_POTENTIAL = "見れ", "."
    VOLITIONAL = "よう", ""
    NEGATIVE = "ない", "な(い|かっ|かろ|く|けれ|きゃ|さそう|さすぎ)"
    OLD_NEGATIVE = "ず", "[ずぬんざ]|ねば"
    TE = "て", ""
    PAST = "た", "(?!い|く|かっ|けれ|が[らりるれっ]|まえ)"  # 食べたい is 食べ and たい
    CHA = "ちゃ", ""
    TOKU = "と", "[かきくけこい]"
    PLAIN = "る", ""
    IMPERATIVE = "ろ", "$"
    SHORT_VOLITIONAL = "よ", "っ?$"
    POLITE = "ます", "ま[すしせ]"
    CONTINUATIVE = "", ""
    ADJECTIVE_PLAIN = "い", ""
    ADJECTIVE_LOOKS = "そう", "そう"
    ADJECTIVE_STEM = "く", ""

    def can_precede(self, suffix: str) -> bool:
        return re.match(self.value[1], suffix) is not None


Endings = dict[StemForm, str]


def _build_verb_endings(*, a: str, i: str, u: str, e: str, o: str, te: str) -> Endings:
    """Return the endings of a verb, given its ending in each vowel row and in the te-form."""
    is_voiced = te.endswith("で")
    euphonic_stem = te[:-1]
    return {
        StemForm.CAUSATIVE: a + "せ",
        StemForm.CAUSATIVE_PASSIVE: a + ("せられ" if a == "さ" else "され"),
        StemForm.PASSIVE: a + "れ",
        StemForm.SHORT_CAUSATIVE: a,
        StemForm.CONDITIONAL: e + "ば",
        StemForm.POTENTIAL: e,
        StemForm.SHORT_POTENTIAL: e,
        StemForm.VOLITIONAL: o + "う",
        StemForm.NEGATIVE: a,
        StemForm.OLD_NEGATIVE: a,
        StemForm.TE: te,
        StemForm.PAST: euphonic_stem + ("だ" if is_voiced else "た"),
        StemForm.CHA: euphonic_stem + ("じゃ" if is_voiced else "ちゃ"),
        StemForm.TOKU: euphonic_stem + ("ど" if is_voiced else "と"),
        StemForm.PLAIN: u,
        StemForm.IMPERATIVE: e,
        StemForm.SHORT_VOLITIONAL: o,
        StemForm.POLITE: i,
        StemForm.CONTINUATIVE: i,
    }


def _build_godan_endings(row: str, te: str) -> Endings:
    a, i, u, e, o = list(row)
    return _build_verb_endings(a=a, i=i, u=u, e=e, o=o, te=te)


def _build_vowel_stem_endings(*, a: str, i: str, u: str, imperative: str) -> Endings:
    """Return the endings of an ichidan verb or a similar irregular verb, given the last kana of each stem."""
    return _build_verb_endings(a=a, i=i, u=u + "る", e=u + "れ", o=a + "よ", te=i + "て") | {
        StemForm.CAUSATIVE: a + "させ",
        StemForm.CAUSATIVE_PASSIVE: a + "させられ",
        StemForm.PASSIVE: a + "られ",
        StemForm.SHORT_CAUSATIVE: a + "さ",
        StemForm.POTENTIAL: a + "られ",
        StemForm.SHORT_POTENTIAL: a + "れ",
        StemForm.IMPERATIVE: imperative,
    }


def _exclude_forms(endings: Endings, *stem_forms: StemForm) -> Endings:
    return {stem_form: ending for stem_form, ending in endings.items() if stem_form not in stem_forms}


_GODAN = {
    row[2]: _build_godan_endings(row, te)
    for row, te in {
        "わいうえお": "って",
        "かきくけこ": "いて",
        "がぎぐげご": "いで",
        "さしすせそ": "して",
        "たちつてと": "って",
        "なにぬねの": "んで",
        "ばびぶべぼ": "んで",
        "まみむめも": "んで",
        "らりるれろ": "って",
    }.items()
}
_ICHIDAN = _build_vowel_stem_endings(a="", i="", u="", imperative="ろ")
_SURU = _build_vowel_stem_endings(a="し", i="し", u="す", imperative="しろ") | {
    StemForm.CAUSATIVE: "させ",
    StemForm.CAUSATIVE_PASSIVE: "させられ",
    StemForm.PASSIVE: "され",
    StemForm.SHORT_CAUSATIVE: "さ",
    StemForm.POTENTIAL: "でき",
    StemForm.SHORT_POTENTIAL: "でき",
    StemForm.OLD_NEGATIVE: "せ",
}
_POTENTIALS = StemForm.POTENTIAL, StemForm.SHORT_POTENTIAL
_ADJECTIVE = {StemForm.ADJECTIVE_PLAIN: "い", StemForm.ADJECTIVE_LOOKS: "", StemForm.ADJECTIVE_STEM: ""}

# For each conjugation: the ending of the dictionary form, and its replacement in each stem form.
# A stem form is omitted if the word lacks it, or if usage varies (愛さない but 察しない).
_PARADIGMS: dict[Conjugation, dict[str, Endings]] = {
    Conjugation.GODAN: _GODAN,
    Conjugation.ICHIDAN: {"る": _ICHIDAN},
    Conjugation.IKU: {"く": _build_godan_endings("かきくけこ", "って")},
    Conjugation.TOU: {"う": _build_godan_endings("わいうえお", "うて")},
    Conjugation.ARU: {
        head + "る": {
            stem_form: head + ending for stem_form, ending in _exclude_forms(_GODAN["る"], *_POTENTIALS).items()
        }
        | {StemForm.NEGATIVE: ""}
        for head in "あ有在"
    },
    Conjugation.KUDASARU: {"る": _GODAN["る"] | {StemForm.POLITE: "い", StemForm.IMPERATIVE: "い"}},
    Conjugation.KURERU: {"る": _ICHIDAN | {StemForm.IMPERATIVE: ""}},
    Conjugation.KURU: {
        "くる": _build_vowel_stem_endings(a="こ", i="き", u="く", imperative="こい"),
        "る": _ICHIDAN | {StemForm.IMPERATIVE: "い"},
    },
    Conjugation.SURU: {"する": _SURU},
    Conjugation.BOUND_SURU: {
        "する": _exclude_forms(_SURU, StemForm.NEGATIVE, StemForm.OLD_NEGATIVE, StemForm.IMPERATIVE, *_POTENTIALS)
    },
    Conjugation.ZURU: {"ずる": _build_vowel_stem_endings(a="じ", i="じ", u="ず", imperative="じろ")},
    Conjugation.ADJECTIVE: {"い": _ADJECTIVE},
    Conjugation.II: {
        "いい": {StemForm.ADJECTIVE_PLAIN: "いい", StemForm.ADJECTIVE_LOOKS: "よさ", StemForm.ADJECTIVE_STEM: "よ"},
        "い": _ADJECTIVE | {StemForm.ADJECTIVE_LOOKS: "さ"},
    },
}
_VERBS_WITH_SUPPLETIVE_HONORIFICS = ("見る", "みる", "着る", "いる", "居る")  # ご覧になる, not お見になる
_IRREGULAR_CONJUGATIONS = {Conjugation.SURU, Conjugation.BOUND_SURU, Conjugation.KURU, Conjugation.KUDASARU}
_ADJECTIVES_WITH_SA = ("ない", "無い", "よい", "良い")  # なさそう, よさそう


@lru_cache(maxsize=5_000)
def build_stems(lemma: str, conjugation: Conjugation) -> Mapping[StemForm, str]:
    """Return the stems of `lemma`, or none if its ending does not belong to `conjugation`."""
    for ending, endings in _PARADIGMS[conjugation].items():
        if lemma.endswith(ending):
            stems = {stem_form: lemma.removesuffix(ending) + text for stem_form, text in endings.items()}
            if lemma in _ADJECTIVES_WITH_SA:
                stems[StemForm.ADJECTIVE_LOOKS] = lemma[:-1] + "さ"
            return stems
    return {}


@dataclass(frozen=True)
class Form:
    stem_form: StemForm
    suffix: str = ""
    honorific: bool = False  # お待ちください, お読みになる

    def apply(self, lemma: str, conjugation: Conjugation) -> str | None:
        """Return `lemma` in this form, or None if it has no such form."""
        stem = build_stems(lemma, conjugation).get(self.stem_form)
        if stem is None or (
            self.honorific and (conjugation in _IRREGULAR_CONJUGATIONS or lemma in _VERBS_WITH_SUPPLETIVE_HONORIFICS)
        ):
            return None
        prefix = "お" if self.honorific else ""
        return prefix + stem + self.suffix


def detect_form(inflected: str, lemma: str, conjugation: Conjugation) -> Form | None:
    """Return the form of `inflected`, or None if it is not a form of `lemma`."""
    stems = build_stems(lemma, conjugation)
    for stem_form in StemForm:
        stem = stems.get(stem_form)
        if stem is not None and inflected.startswith(stem) and stem_form.can_precede(inflected[len(stem) :]):
            return Form(stem_form, inflected[len(stem) :])
    if StemForm.CONTINUATIVE in stems:
        honorific_stem = "お" + stems[StemForm.CONTINUATIVE]
        if inflected.startswith(honorific_stem):
            return Form(StemForm.CONTINUATIVE, inflected.removeprefix(honorific_stem), honorific=True)
    return None
