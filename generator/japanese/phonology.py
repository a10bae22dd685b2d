"""Voicing, vowel length and phonotactics of hiragana strings."""

import re
from functools import lru_cache

import jaconv

from generator.japanese.script import to_hiragana

# Each unvoiced kana, and the kana that voicing marks turn it into.
_VOICED_KANA = {
    series[0]: series[1:]
    for series in """かが きぎ くぐ けげ こご さざ しじ すず せぜ そぞ ただ ちぢ つづ てで とど
    はばぱ ひびぴ ふぶぷ へべぺ ほぼぽ""".split()
}
_MODERN_SPELLINGS = {"ぢ": "じ", "づ": "ず"}
# The kana that differ only in voicing. Voiced ち is spelled じ here, as in most words.
_VOICING_SERIES = [unvoiced + voiced.replace("ぢ", "じ") for unvoiced, voiced in _VOICED_KANA.items()]
_WITHOUT_VOICING_AND_LENGTH = str.maketrans(
    {kana: unvoiced for unvoiced, voiced in _VOICED_KANA.items() for kana in voiced} | dict.fromkeys("っーう", "")
)
_CONSONANT_ROWS = """あいうえお かきくけこ がぎぐげご さしすせそ ざじずぜぞ たちつてと だでど なにぬねの はひふへほ
    ばびぶべぼ まみむめも やゆよ らりるれろ""".split()
_LENGTHENED_BY_U = "おこそとのほもよろごぞどぼぽょくすつふゆぐずゅ"
_LENGTHENED_BY_I = "えけせてねへめれげぜでべぺ"
_INVALID_SEQUENCE = re.compile(
    "^[っんーゃゅょぢづをぱぴぷぺぽ]|っ(?![かきくけこさしすせそたちつてとぱぴぷぺぽ])|[んっ][んっ]|(?<![きしちにひみりぎじぢびぴ])[ゃゅょ]"
    "|(?<![っん])[ぱぴぷぺぽ]|(.)\\1\\1"
)
# Each pattern is pronounced like its replacement.
_HOMOPHONOUS_SPELLINGS = (
    *_MODERN_SPELLINGS.items(),
    ("(?<=[おこそとのほもよろごぞどぼぽょ])お", "う"),
    (f"(?<=[{_LENGTHENED_BY_I}])え", "い"),
)


@lru_cache(maxsize=20_000)
def to_romaji(kana: str) -> str:
    return str(jaconv.kana2alphabet(to_hiragana(kana)))


def is_phonotactically_valid(kana: str) -> bool:
    """Return whether `kana` is a possible pronunciation of a native or Sino-Japanese word."""
    return _INVALID_SEQUENCE.search(kana) is None


def normalize_pronunciation(kana: str) -> str:
    """Return a canonical spelling of `kana`, so that homophones such as とおり and とうり are equal."""
    for pattern, replacement in _HOMOPHONOUS_SPELLINGS:
        kana = re.sub(pattern, replacement, kana)
    return kana


def get_other_voicings(mora: str) -> list[str]:
    """Return the morae that differ from `mora` only in voicing: は and ぱ for ば."""
    return [other for series in _VOICING_SERIES if mora in series for other in series if other != mora]


def remove_voicing(kana: str) -> str:
    """Replace each mora with the unvoiced member of its series. ぢ is in no series, and is unchanged."""
    return "".join(next((series[0] for series in _VOICING_SERIES if mora in series), mora) for mora in kana)


def remove_voicing_and_length(kana: str) -> str:
    """Return `kana` without voicing marks, っ, ー and う: かこ for がっこう."""
    return kana.translate(_WITHOUT_VOICING_AND_LENGTH)


def can_voice(reading: str) -> bool:
    """Return whether the first mora of `reading` may be voiced in the second half of a compound (rendaku)."""
    return reading[:1] in _VOICED_KANA


def get_rendaku_forms(reading: str) -> set[str]:
    """Return `reading` with its first mora voiced, in every spelling: ぢから and じから for ちから."""
    voiced_morae = set(_VOICED_KANA.get(reading[:1], ""))
    voiced_morae |= {_MODERN_SPELLINGS.get(mora, mora) for mora in voiced_morae}
    return {mora + reading[1:] for mora in voiced_morae}


def get_other_vowels(mora: str) -> list[str]:
    """Return the morae with the consonant of `mora` and another vowel."""
    return [other for row in _CONSONANT_ROWS if mora in row for other in row if other != mora]


def get_other_lengths(sound: str) -> list[str]:
    """Return `sound` with its last vowel shortened if it is long, or lengthened if it is short and can be long."""
    if re.search(f"[{_LENGTHENED_BY_U}][うお]$|[{_LENGTHENED_BY_I}]い$", sound):
        return [sound[:-1]]
    if sound[-1] in _LENGTHENED_BY_U:
        return [sound + "う"]
    if sound[-1] in _LENGTHENED_BY_I:
        return [sound + "い"]
    return []
