"""Propagation of an accepted second answer from a quiz to its bank and course, and its reversal."""

from dataclasses import replace
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from generator.corrections import CorrectionIndex
from generator.model import Question
from lti_app.errors import RequestError
from lti_app.models import (
    Acceptance,
    AcceptanceEdit,
    QuestionRevision,
    QuizQuestion,
    ReviewStatus,
    StoredBank,
    StoredCorrection,
    StoredQuestion,
)
from lti_app.services.authoring import options, undo
from lti_app.services.authoring.undo import EditContext
from lti_app.services.courses import corrections


def find_acceptance(database: Session, question: QuizQuestion, option_index: int) -> Acceptance | None:
    return database.scalar(select(Acceptance).filter_by(quiz_question_id=question.id, option_index=option_index))


def apply_to_bank(database: Session, question: QuizQuestion, option_index: int, user_id: str) -> None:
    """Mark the option as also correct in the source question, so that later quizzes do not offer it.

    Do nothing if the source question has been deleted, or its key has changed.
    """
    source = database.get(StoredQuestion, question.source_id) if question.source_id else None
    if source is None or source.content.answer != question.content.answer:
        return
    context = EditContext(database, database.get_one(StoredBank, source.bank_id), user_id)
    try:
        changed_questions = options.mark_also_right(context, source, question.content.options[option_index].text)
    except RequestError:
        return
    if action := undo.find_last_action(context):
        _record_action(database, question, option_index, action.id, changed_questions)


def revert_in_bank(database: Session, question: QuizQuestion, option_index: int, user_id: str) -> None:
    """Delete the correction that `apply_to_bank` added, and revert its edits. Later edits are preserved."""
    if (acceptance := find_acceptance(database, question, option_index)) is None:
        return
    edits = list(acceptance.edits)
    database.execute(delete(Acceptance).filter_by(id=acceptance.id))
    database.execute(delete(StoredCorrection).filter_by(id=acceptance.correction_id))
    if edits:
        bank = database.get_one(StoredBank, edits[0].question.bank_id)
        banned_words = CorrectionIndex(corrections.list_corrections(database, bank.course_id)).banned
        changes = {edit.question: columns for edit in edits if (columns := _get_reverted_columns(edit, banned_words))}
        if changes:
            undo.apply_changes(EditContext(database, bank, user_id), "edited", changes)
    database.commit()


def _record_action(
    database: Session,
    question: QuizQuestion,
    option_index: int,
    action_id: int,
    changed_questions: list[StoredQuestion],
) -> None:
    new_contents = {row.id: row.content for row in changed_questions}
    edits = [
        AcceptanceEdit(
            question_id=revision.question_id,
            old_verdict=revision.verdict,
            old_content=revision.content,
            new_content=new_contents[revision.question_id],
        )
        for revision in database.scalars(select(QuestionRevision).filter_by(action_id=action_id))
        if revision.question_id in new_contents
    ]
    correction_id = database.scalar(select(StoredCorrection.id).filter_by(action_id=action_id))
    unique_key = {"quiz_question_id": question.id, "option_index": option_index}
    database.execute(delete(Acceptance).filter_by(**unique_key))  # left over if its revert failed
    database.add(Acceptance(correction_id=correction_id, edits=edits, **unique_key))
    database.commit()


def _get_reverted_columns(edit: AcceptanceEdit, banned_words: set[str]) -> dict[str, Any]:
    """Return the column values that revert `edit`, or an empty dict if there is nothing to revert.

    An approval is restored only together with the exact content that was approved.
    """
    row = edit.question
    content = _revert_content(row.content, edit.old_content, edit.new_content, banned_words)
    if content == row.content:
        return {}
    columns = undo.build_edit_columns(row, content)
    if row.verdict is ReviewStatus.REJECTED and edit.old_verdict is not ReviewStatus.REJECTED:
        columns["verdict"] = ReviewStatus.REJECTED
    elif content == edit.old_content:
        columns["verdict"] = edit.old_verdict
    return columns


def _revert_content(current: Question, old: Question, new: Question, banned_words: set[str]) -> Question:
    """Return a three-way merge that reverts each difference between `old` and `new` that `current` still has."""
    if (current.answer, current.original) != (old.answer, old.original):
        return current
    added = set(new.also_accepted) - set(old.also_accepted)
    current = replace(current, also_accepted=tuple(text for text in current.also_accepted if text not in added))
    for removed, inserted in zip(old.distractors, new.distractors, strict=True):
        texts = [choice.text for choice in current.distractors]
        is_duplicate = removed.text in texts and removed.text != inserted.text
        if (
            removed == inserted
            or inserted.text not in texts
            or is_duplicate
            or banned_words & {removed.text, removed.lemma}
        ):
            continue
        distractors = list(current.distractors)
        spares = list(current.spares)
        distractors[texts.index(inserted.text)] = removed
        for index, spare in enumerate(old.spares):
            if spare.text == inserted.text:
                spares.insert(index, spare)
        current = replace(current, distractors=tuple(distractors), spares=tuple(spares))
    return current
