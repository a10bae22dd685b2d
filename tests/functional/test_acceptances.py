"""No longer accepting an answer reverts what accepting it did to the bank and the course."""

from dataclasses import replace

import pytest
from sqlalchemy import delete

from generator.corrections import Correction
from generator.model import Choice
from lti_app.models import Action, GenerationSettings, StoredQuestion, build_question_columns
from lti_app.services.courses import corrections
from tests.support.classroom import make_questions
from tests.support.gradebook import change_option

BANK = "/courses/1/banks/1"


def get_state(row):
    return row.content, row.verdict


@pytest.mark.storage
@pytest.mark.parametrize("spares", [(Choice("え1"), Choice("お1")), ()], ids=["spares", "no-spares"])
def test_every_changed_question_and_the_correction_are_reverted(teacher, publish_quiz, load_question, database, spares):
    first = replace(make_questions(1)[0], spares=spares)
    publish_quiz([first])
    teacher.create_bank(database, first)  # another bank, which must not change
    database.add(
        StoredQuestion(bank_id=1, recipe=GenerationSettings(), **build_question_columns(replace(first, id="same-key")))
    )
    database.commit()
    expected = [get_state(load_question(question_id)) for question_id in (1, 2, 3)]
    change_option(teacher, "あ1")
    assert [get_state(load_question(index + 1)) == state for index, state in enumerate(expected)] == [
        False,
        True,
        False,
    ]
    assert [correction.other for correction in corrections.list_corrections(database, 1)] == ["あ1"]
    database.execute(delete(Action))  # as when the undo history is truncated
    database.commit()

    assert "The option returns to the bank" in change_option(teacher, "あ1", "refuse")
    assert [get_state(load_question(question_id)) for question_id in (1, 2, 3)] == expected
    assert corrections.list_corrections(database, 1) == ()


def test_two_acceptances_are_reverted_independently(teacher, publish_quiz, load_question, database):
    publish_quiz()
    expected = load_question(1).content
    for option in ("あ1", "い1"):
        change_option(teacher, option)
    change_option(teacher, "あ1", "refuse")
    assert teacher.get_options(BANK, 1) == {"正1", "あ1", "消しました", "う1"}
    assert [correction.other for correction in corrections.list_corrections(database, 1)] == ["い1"]
    change_option(teacher, "い1", "refuse")
    assert load_question(1).content.distractors == expected.distractors
    assert set(load_question(1).content.spares) == set(expected.spares)


@pytest.mark.parametrize(("verdict", "expected_verdict"), [("approved", "pending"), ("rejected", "rejected")])
def test_later_edits_are_preserved(teacher, publish_quiz, load_question, verdict, expected_verdict):
    publish_quiz()
    change_option(teacher, "あ1")
    teacher.post_action(BANK, 1, "swap", option="う1")
    teacher.post_action(BANK, 1, "verdict", verdict=verdict)
    change_option(teacher, "あ1", "refuse")
    assert [choice.text for choice in load_question(1).content.distractors] == ["あ1", "い1", "消しました"]
    assert load_question(1).verdict == expected_verdict


def test_a_correction_that_the_course_already_had_is_preserved(teacher, publish_quiz, load_question, database):
    publish_quiz()
    correction = Correction("also_right", "正1", "あ1", load_question(1).content.original)
    corrections.add_corrections(database, 1, [correction])
    database.commit()
    change_option(teacher, "あ1")
    change_option(teacher, "あ1", "refuse")
    assert corrections.list_corrections(database, 1) == (correction,)


def test_an_option_that_was_banned_since_does_not_return(teacher, publish_quiz, database):
    publish_quiz()
    change_option(teacher, "あ1")
    corrections.add_corrections(database, 1, [Correction("never", "あ1")])
    database.commit()
    change_option(teacher, "あ1", "refuse")
    assert "あ1" not in teacher.get_options(BANK, 1)
    assert corrections.list_corrections(database, 1) == (Correction("never", "あ1"),)


def test_an_acceptance_that_was_undone_in_the_bank_changes_nothing_there(teacher, publish_quiz, load_question):
    publish_quiz()
    expected = get_state(load_question(1))
    change_option(teacher, "あ1")
    teacher.post(f"{BANK}/undo")
    revision = load_question(1).revision
    change_option(teacher, "あ1", "refuse")
    assert (get_state(load_question(1)), load_question(1).revision) == (expected, revision)
