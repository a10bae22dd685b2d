from collections import Counter

import pytest

from generator.model import Question
from generator.options import Options

TEXT = """冷蔵庫で牛乳を冷やしておいた。
冷蔵庫が壊れたので、修理を頼んだ。
時計の修理には一週間かかる。
牛乳をこぼして、床を汚してしまった。
目覚まし時計が鳴らなくて、授業に遅れた。"""


@pytest.fixture
def generate_questions(generate):
    return lambda text, **options: [outcome for outcome in generate(text, **options) if isinstance(outcome, Question)]


def test_chosen_words_are_tested_once_and_shown_nowhere(generate_questions):
    quiz = generate_questions(f"{TEXT}\n{TEXT}", count=10)
    assert len({question.lemma for question in quiz}) == len(quiz) >= 4
    assert not any(question.answer in other.before + other.after for question in quiz for other in quiz)
    index_counts = Counter([option.text for option in question.options].index(question.answer) for question in quiz)
    assert max(index_counts.values()) - min(index_counts[index] for index in range(4)) <= 1


@pytest.mark.parametrize(
    ("second", "code"),
    [
        ("暑いので、上着を【脱ぎました】。", "tested_twice"),
        ("服を脱いで、お風呂に【入ります】。", "shows_answer"),
        ("足が痛いので、大きい【靴】をはきます。", "shows_answer"),
    ],
)
def test_the_teachers_marks_are_kept_with_a_warning(generate_questions, second, code):
    _, conflicting = generate_questions(f"玄関で靴を【脱いで】ください。\n{second}")
    assert code in [warning.code for warning in conflicting.warnings]


def test_counts_by_kind_are_met_with_no_word_twice(generate_questions):
    quiz = generate_questions(TEXT, kinds=("reading", "orthography", "particle"), counts=(2, 1, 1))
    assert Counter(question.kind for question in quiz) == {"reading": 2, "orthography": 1, "particle": 1}
    assert len({question.lemma for question in quiz}) == 4


def test_a_mark_gets_the_kind_that_suits_it(generate_questions):
    quiz = generate_questions("箱の中【に】猫がいます。\n毎朝【新聞】を読みます。", kinds=("reading", "particle"))
    assert [question.kind for question in quiz] == ["particle", "reading"]


@pytest.mark.parametrize(
    ("level", "count", "counts"),
    [("N3", None, (8, 6, 11)), ("N1", 13, (6, 0, 7)), ("N5", 9, (4, 2, 3)), ("N4", 1, (0, 0, 1))],
)
def test_counts_follow_the_jlpts_proportions(level, count, counts):
    options = Options(level=level, count=count).with_jlpt_proportions()
    by_kind = dict(zip(options.kinds, options.counts, strict=True))
    assert tuple(by_kind.get(kind, 0) for kind in ("reading", "orthography", "vocabulary")) == counts


@pytest.mark.parametrize("step", [1, -1])
def test_no_distractor_shows_a_word_whose_reading_is_asked(generate, step):
    vocabulary_line = "来週のホテルはもう【予約】してあります。"
    word = generate(vocabulary_line)[0].distractors[0].lemma
    lines, kinds = [vocabulary_line, f"【{word}】について話す。"][::step], ("vocabulary", "reading")[::step]
    vocabulary, reading = generate("\n".join(lines), kinds=kinds, spares=7)[::step]
    assert (vocabulary.kind, reading.focus) == ("vocabulary", word)
    assert word not in [choice.lemma for choice in vocabulary.distractors + vocabulary.spares]


def test_with_a_list_of_kanji_only_those_are_asked_about(generate):
    [chosen] = generate("駅で新聞と雑誌を買った。", kinds=("reading",), kanji="新聞")
    [other_kind] = generate("ホテルを【予約】してある。", kinds=("reading", "vocabulary"), kanji="新聞")
    [only_kind] = generate("ホテルを【予約】してある。", kinds=("reading",), kanji="新聞")
    assert (chosen.focus, other_kind.kind, only_kind.warnings[0].code) == ("新聞", "vocabulary", "untaught_kanji")
