import pytest

from generator.corrections import Correction


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("vocabulary", "ホテルを【予約】してあります。"),
        ("reading", "切手を【集めて】いる。"),
        ("orthography", "車を【運転】する。"),
        ("particle", "箱の中【に】猫がいます。"),
    ],
)
def test_excluded_words_are_not_distractors(generate, kind, line):
    [original] = generate(line, kinds=(kind,))
    also_correct, banned, _ = original.distractors
    corrections = (
        Correction("also_right", original.lemma, also_correct.lemma or also_correct.text),
        Correction("never", banned.lemma or banned.text),
    )
    [regenerated] = generate(line, kinds=(kind,), spares=7, corrections=corrections)
    assert {also_correct.text, banned.text}.isdisjoint(
        choice.text for choice in regenerated.distractors + regenerated.spares
    )


def test_banned_word_is_not_selected_as_a_target(generate):
    [original] = generate("駅で雑誌を買った。", kinds=("reading",))
    [regenerated] = generate(
        "駅で雑誌を買った。", kinds=("reading",), corrections=(Correction("never", original.lemma),)
    )
    assert regenerated.lemma != original.lemma


def test_reading_from_another_sentence_does_not_override_a_context_rule(generate):
    corrections = (Correction("reading", "辛い", "からい", "これは辛い。"),)
    lines = ("これは【辛い】。", "それは【辛い】。", "友達との別れは【辛い】。")
    same_sentence, ambiguous, conflicting = (
        generate(line, kinds=("reading",), corrections=corrections)[0] for line in lines
    )
    assert (same_sentence.answer, same_sentence.warnings) == ("からい", ())
    assert (ambiguous.answer, ambiguous.warnings[0].code) == ("からい", "remembered_reading")
    assert conflicting.code == "unsettled_reading"
