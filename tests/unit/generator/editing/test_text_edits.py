from hypothesis import given
from hypothesis import strategies as st

from exporters.validation import check_questions
from generator.editing import text_edits
from generator.model import Choice, Furigana
from tests.support.banks import make_bank, make_question

QUESTION = make_question(
    before="毎朝、水を",
    after="。元気です。",
    before_furigana=(Furigana(0, 2, "まいあさ"), Furigana(3, 4, "みず")),
    after_furigana=(Furigana(1, 3, "げんき"),),
    feedback="to drink",
    distractors=(
        Choice("洗いました", feedback="to wash", furigana=(Furigana(0, 1, "あら"),)),
        Choice("あ"),
        Choice("い"),
    ),
    also_accepted=("あ",),
)


@given(st.integers(0, 5), st.integers(0, 2), st.text("お茶朝、", max_size=3))
def test_furigana_stays_only_over_its_own_word(start, length, inserted_text):
    before = QUESTION.before[:start] + inserted_text + QUESTION.before[start + length :]
    edited = text_edits.replace_text(QUESTION, before + QUESTION.answer + QUESTION.after)
    check_questions(make_bank(edited))
    assert (edited.before, edited.after_furigana) == (before, QUESTION.after_furigana)
    readings = {(before[span.start : span.end], span.reading) for span in edited.before_furigana}
    assert readings <= {("毎朝", "まいあさ"), ("水", "みず")}
    if start + length <= QUESTION.before.index("水"):
        assert ("水", "みず") in readings


def test_an_edited_option_keeps_its_index_and_loses_its_feedback():
    texts = [{"洗いました": "洗った", "あ": "ああ"}.get(option.text, option.text) for option in QUESTION.options]
    edited = text_edits.replace_words(QUESTION, "", "", texts)
    assert [option.text for option in edited.options] == texts
    assert edited.distractors[0] == Choice("洗った", source="teacher", furigana=(Furigana(0, 1, "あら"),))
    assert (edited.also_accepted, edited.feedback) == (("ああ",), "to drink")
