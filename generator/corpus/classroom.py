"""Selecting the corpus sentences that are suitable for a class."""

import re
from collections.abc import Sequence

from generator.japanese.parts_of_speech import CONTENT_CLASSES, PartOfSpeech
from generator.japanese.script import JAPANESE
from generator.model import LEVELS
from generator.nlp.segmenter import Word

_PLAIN_SENTENCE = re.compile(f"[{JAPANESE}、0-9０-９]{{9,44}}[。？]")
# Words that JMdict does not flag, but that make a sentence rude, violent or intimate.
_UNSUITABLE = re.compile(
    "死|殺|血|銃|爆|酔|裸|妊|嫌い|憎|殴|奴|野郎|馬鹿|ばか|バカ|くそ|糞|お前|おまえ|俺|てめえ|キス|寝た|抱|太っ|痩せ|醜|神|ぜ。|ぞ。"
)


def rate_sentence_difficulty(text: str, words: Sequence[Word]) -> int | None:
    """Return the sum of the level indexes (N5 is 0) of the two most difficult `words`.

    Return None if `text` is unsuitable for a class, or contains an unlisted name or an unknown word.
    """
    if not _PLAIN_SENTENCE.fullmatch(text) or _UNSUITABLE.search(text):
        return None
    rated_words = [
        word for word in words if word.part_of_speech in CONTENT_CLASSES or word.part_of_speech is PartOfSpeech.NAME
    ]
    entries = [
        word.entry
        for word in rated_words
        if word.entry and not word.entry.flags and (word.part_of_speech in CONTENT_CLASSES or word.entry.listed)
    ]
    if len(entries) < max(len(rated_words), 2):
        return None
    return sum(sorted(LEVELS.index(entry.level) for entry in entries)[-2:])
