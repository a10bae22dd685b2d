from dataclasses import replace

import pytest

from generator.editing.option_validation import validate_options
from generator.model import Choice
from generator.options import Options

VOCABULARY_LINE = "のどが渇いたので、水を【飲みました】。"


@pytest.mark.parametrize(
    ("kind", "line", "expected_warnings"),
    [
        (
            "vocabulary",
            VOCABULARY_LINE,
            {
                "着ました": "",
                "のみました": "the key in another",
                "いただきました": "close to the key",
                "買いました": "may fit",
                "着る": "another form",
            },
        ),
        ("reading", "意見を【統一】する。", {"とうし": "", "とおいつ": "sounds the same", "トウシ": "not in hiragana"}),
        ("orthography", "【子供】がいる。", {"子共": "", "子ども": "may be right", "こども": "may be right"}),
        ("particle", "学校【に】行く。", {"へ": "may fit", "ぽ": "could not be checked"}),
    ],
)
def test_a_typed_option_is_checked(generate, resources, kind, line, expected_warnings):
    [question] = generate(line, kinds=(kind,))
    for text, expected in expected_warnings.items():
        typed = replace(question, distractors=(Choice(text, is_checked=False), *question.distractors[1:]))
        checked = validate_options(typed, Options(kinds=(kind,)), resources)
        warning = checked.distractors[0].warning
        assert (checked.is_checked, expected in warning, bool(warning)) == (True, True, bool(expected)), (text, warning)


def test_a_typed_word_gets_furigana_and_feedback_like_the_others(generate, resources):
    [question] = generate(VOCABULARY_LINE, furigana="all")
    typed = replace(question, distractors=(Choice("着ました", is_checked=False), *question.distractors[1:]))
    choice = validate_options(typed, Options(furigana="all"), resources).distractors[0]
    assert (choice.furigana[0].reading, "wear" in choice.feedback) == ("き", True)
