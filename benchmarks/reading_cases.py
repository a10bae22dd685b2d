"""Sentences with a marked word and its correct readings."""

import csv
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from generator.japanese.parts_of_speech import PartOfSpeech
from generator.japanese.script import has_kanji
from generator.lexicon.store import Lexicon
from generator.nlp.readings.resolver import Reading, get_span_reading
from generator.resources import Resources

DATA_DIRECTORY = Path(__file__).with_name("data")
ADVERBIALS = """毎晩 毎日 毎朝 毎年 毎週 毎回 一日中 一晩中 一年中 一度 二度 三回 何度 二時間 三日間 十分間 半年
    今日 昨日 明日 今朝 今晩 来週 先月 去年 週末 時々 最近 三つ 全部""".split()
# After some adverbials these nouns are real suffixes, as in 二時間後 and 先月末.
_SUFFIX_READINGS = {"後": "ご", "間": "かん", "中": "ちゅう じゅう", "内": "ない", "末": "まつ", "度": "ど"}


class ReadingCase(NamedTuple):
    sentence: str
    right_readings: Collection[str]


def read_cases(path: Path) -> list[ReadingCase]:
    rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    return [ReadingCase(row["sentence"], [row["reading"], *row["also_right"].split()]) for row in rows]


def iter_adverbial_cases(lexicon: Lexicon) -> Iterator[ReadingCase]:
    """Yield every one-kanji noun up to N2 after each of `ADVERBIALS`, with its readings as a free noun."""
    readings = defaultdict(set)
    entries = [entry for entry in lexicon.teachable if entry.level != "N1" and PartOfSpeech.NOUN in entry.classes]
    for entry in entries:
        for spelling in entry.spellings:
            if len(spelling) == 1 and has_kanji(spelling):
                common_readings = entry.common_forms.intersection(entry.get_readings(spelling)) - entry.affix_readings
                readings[spelling] |= {*entry.get_readings(spelling)[:1], *common_readings}
    nouns = {entry.lemma for entry in entries}
    for noun in sorted(nouns & readings.keys()):
        right_readings = {*readings[noun], *_SUFFIX_READINGS.get(noun, "").split()}
        for adverbial in ADVERBIALS:
            yield ReadingCase(f"父は{adverbial}【{noun}】を見ます。", right_readings)


def read_marked(sentence: str, resources: Resources) -> Reading:
    """Return the reading of the word that `sentence` marks with 【】."""
    start = sentence.index("【")
    end = sentence.index("】") - 1
    text = sentence.replace("【", "").replace("】", "")
    words = resources.kana_converter.convert(text, (start, end))
    return get_span_reading(text, resources.reading_resolver.resolve(text, words, breaks=(start, end)), start, end)
