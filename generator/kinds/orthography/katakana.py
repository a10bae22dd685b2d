"""The errors that beginners make in katakana."""

from collections.abc import Iterator

import jaconv

from generator.distractors.error_model import LearnerError
from generator.japanese.phonology import get_other_voicings
from generator.japanese.script import Script, detect_script, to_hiragana
from generator.messages import Message

# The priors are in log-odds, and set by hand: practice items have too few of these errors to fit them.
_SIMILAR_PAIR_PRIORS = {
    **dict.fromkeys("シツ ソン クタ クケ クワ ウワ コユ コヨ チテ ヌス マア ルレ グダ グゲ".split(), 2.0),
    **dict.fromkeys("ユヨ マム ノメ ナメ ナチ ラフ ラテ リソ セヤ サセ ロコ オホ イト ミシ ニエ キモ".split(), 0.5),
}
_VOICING_PRIOR = 1.0
_SIZE_PRIOR = 0.5
_SHORTENING_PRIOR = 1.8
_LENGTHENING_PRIOR = 0.3
_FULL_SIZE_LETTERS = dict(zip("ッャュョ", "ツヤユヨ", strict=True))
_NON_INITIAL_LETTERS = "ンッー"


def generate_katakana_errors(text: str) -> Iterator[LearnerError]:
    """Yield `text`'s letters with another shape, voicing, size or length.

    A final ー and small vowels are never changed, since usage varies: コンピュータ, ウエイター.
    """
    for index, letter in enumerate(text):
        following = text[index + 1 : index + 2]
        if letter != "ー" and detect_script(letter) is not Script.KATAKANA:  # Tシャツ, サボる
            continue
        changes = [
            (pair.replace(letter, ""), "katakana_shape", Message("Mind the shape of {letter}.", letter=letter), prior)
            for pair, prior in _SIMILAR_PAIR_PRIORS.items()
            if letter in pair and not following.startswith(tuple("ャュョァィゥェォ"))
        ]
        voicings = map(jaconv.hira2kata, get_other_voicings(to_hiragana(letter)))
        changes += [
            (other, "katakana_voicing", Message("Mind the marks on {letter}.", letter=letter), _VOICING_PRIOR)
            for other in voicings
        ]
        if letter in _FULL_SIZE_LETTERS:
            changes.append(
                (
                    _FULL_SIZE_LETTERS[letter],
                    "katakana_small",
                    Message("The {letter} is small.", letter=_FULL_SIZE_LETTERS[letter]),
                    _SIZE_PRIOR,
                )
            )
        if letter in "ーッ" and following:
            changes.append(("", "katakana_length", Message("{letter} is missing.", letter=letter), _SHORTENING_PRIOR))
        elif following and following not in "ーッンャュョァィゥェォイウ" and letter not in _NON_INITIAL_LETTERS:
            changes.append(
                (f"{letter}ー", "katakana_length", Message("{letter} is short.", letter=letter), _LENGTHENING_PRIOR)
            )
        for other, source, explanation, prior in changes:
            is_unpronounceable = other == "ン" and (index == 0 or following in ("ー", "ン", "ッ"))
            if not is_unpronounceable:
                yield LearnerError(index, other, source, explanation, {}, prior=prior)
