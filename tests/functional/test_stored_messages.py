"""Messages in the database and in course files, and migration 0008, which converts stored English texts."""

import importlib
import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import select

from generator.kinds import KINDS
from generator.message_codec import decode_text, encode_message
from generator.messages import Message, join_sentences, join_with_or, list_placeholders
from generator.model import Choice, QuestionWarning, Skipped, Suggestion
from lti_app.database import open_database
from lti_app.models import (
    Course,
    GenerationSettings,
    Grade,
    Job,
    QuestionRevision,
    QuizQuestion,
    ReviewStatus,
    Snapshot,
    StoredQuestion,
)
from lti_app.services.authoring import archive_files, archives
from lti_app.settings import Settings
from tests.support.banks import make_question

migration = importlib.import_module("lti_app.migrations.versions.0008_messages")

HINT = "to climb (e.g. a mountain) or rise. Test 山 instead"
REASON = Message("Sounds like {key}.", key="雨")
OFFER_LABEL = Message("Show the hint “{hint}”", hint=HINT)
TOO_OPEN = join_sentences(
    Message("Too few words are clearly wrong in place of {word}. Add a clue to the sentence.", word="登る"),
    Message("Or write {examples}.", examples=join_with_or([f"【登る＝{HINT}】", "【山】"])),
)


@pytest.fixture
def database(tmp_path, create_database):
    with open_database(Settings(home=tmp_path, database_url=create_database()))() as session:
        yield session
        session.close()
        session.get_bind().dispose()


@pytest.fixture
def course(database):
    course = Course(lms_id="course", title="日本語")
    database.add(course)
    database.commit()
    return course


def create_archived_bank(convert_text, question_count=1):
    distractors = (Choice("飴", reason=convert_text(REASON)), Choice("あ"), Choice("い"))
    content = make_question(
        distractors=distractors, warnings=(QuestionWarning("code", convert_text(REASON)),), hint=str(REASON)
    )
    skipped = Skipped(1, "too_open", convert_text(TOO_OPEN), offers=(Suggestion(convert_text(OFFER_LABEL), "山"),))
    archived = replace(archives.as_archived(content, ReviewStatus.PENDING), failure=skipped)
    return archives.ArchivedBank("第3課", (archived,) * question_count, ((skipped, GenerationSettings()),))


def assert_has_messages(bank):
    [(skipped, _)] = bank.skipped
    assert bank.questions
    for archived in bank.questions:
        content = archived.content
        actual = [content.distractors[0].reason, content.warnings[0].message, archived.failure.message]
        assert list(map(encode_message, actual)) == list(map(encode_message, [REASON, REASON, TOO_OPEN]))
        assert type(content.hint) is str
    assert encode_message(skipped.offers[0].label) == encode_message(OFFER_LABEL)


@pytest.mark.parametrize(
    "expected",
    [
        TOO_OPEN,
        OFFER_LABEL,
        Message("{word} is not in the dictionary.", word="螺"),
        Message("{word} is not in the dictionary. Check its spelling.", word="螺"),
        Message("This sentence shows {word}, the key from line {line}.", word="雨", line=12),
        Message("{word} may be {spellings}. Write the one you mean.", word="あめ", spellings=join_with_or("雨飴")),
        Message("No new word here suits a {kind} question. Mark one with 【】.", kind=KINDS["reading"].inline_label),
        join_sentences(
            Message("Mind the voicing: {word} is {reading} here.", word="学", reading="がく"),
            Message("{word} is {reading} here, not {other_reading}.", word="校", reading="こう", other_reading="こん"),
        ),
        join_sentences(
            Message("{substitute} looks like {original}.", substitute="字", original="学"),
            Message("That is {meaning}.", meaning="字（じ）: a letter (e.g. A). 字 is short. Really"),
        ),
    ],
)
def test_migration_converts_a_released_text(expected):
    assert migration.convert_text(str(expected)) == encode_message(expected)


@pytest.mark.parametrize("text", ["", "雨（あめ）: rain", "Sounds like 雨. My own note.", "Sounds like rain to me."])
def test_migration_keeps_any_other_text(text):
    assert migration.convert_text(text) == text


def test_migration_converts_every_template_without_changing_its_english():
    samples = {"line": 3, "limit": 200, "status": 502, "kind": "reading", "spellings": "雨 or 飴", "examples": "【雨】"}
    templates = Path(migration.__file__).with_name("0008_message_templates.txt").read_text("utf-8").splitlines()
    assert len(templates) > 100
    for template in templates:
        text = template.format_map({name: samples.get(name, "雨") for name in list_placeholders(template)})
        message = decode_text(migration.convert_text(text))
        assert (message.id, message) == (template, text)


@pytest.mark.storage
def test_migration_converts_every_batch_and_keeps_content_versions(database, course):
    bank = archives.add_bank(database, course, create_archived_bank(str, question_count=501))
    course.roster_error = str(REASON)
    database.commit()
    versions = {row.content_version for row in database.scalars(select(StoredQuestion))}
    with Operations.context(MigrationContext.configure(database.connection())):
        migration.upgrade()
    database.commit()
    database.expire_all()
    assert_has_messages(archives.archive_bank(database, bank))
    assert course.roster_error.id == REASON.id
    assert {row.content_version for row in database.scalars(select(StoredQuestion))} == versions


def test_a_released_database_is_converted_in_every_table(tmp_path):
    dump = (Path(__file__).parents[1] / "released/database-0002.sql").read_text("utf-8")
    json_text = '{"id": "Not a message."}'
    with closing(sqlite3.connect(tmp_path / "anaume.sqlite")) as connection, connection:
        connection.executescript(dump.replace('"reason":""', f'"reason":"{REASON}"'))
        connection.execute("UPDATE job SET error = ?", [str(REASON)])
        connection.execute("UPDATE grade SET cause = iif(sitting_id = 1, ?, ?)", [str(REASON), json_text])
    with open_database(Settings(home=tmp_path))() as database:
        contents = list(database.scalars(select(Snapshot.content)).one().questions)
        for model in (StoredQuestion, QuestionRevision, QuizQuestion):
            contents += database.scalars(select(model.content))
        texts = [choice.reason for content in contents for choice in content.distractors]
        texts += [database.get(Job, 1).error, database.get(Grade, 1).cause]
        assert list(map(encode_message, texts)) == [encode_message(REASON)] * 38
        assert database.get(Grade, 2).cause == json_text


@pytest.mark.parametrize("text", [TOO_OPEN, "", "Plain.", '"Quoted"', json.dumps({"id": "Not a message."})])
def test_a_message_column_returns_what_was_stored(database, course, text):
    course.roster_error = text
    database.commit()
    actual = database.scalar(select(Course.roster_error))
    assert (type(actual), actual) == (type(text), text)


def test_a_course_file_keeps_messages_and_is_recognised_in_its_course(database, course):
    original = archives.add_bank(database, course, create_archived_bank(lambda message: message))
    data = archive_files.encode_archive(archives.archive_course(database, course))
    assert json.loads(data)["banks"][0]["skipped"][0][0]["message"] == TOO_OPEN
    archive = archive_files.decode_archive(data)
    assert_has_messages(*archive.banks)
    assert archives.import_archive(database, course, archive) == [original]
    released_archive = archives.Archive([create_archived_bank(str)])
    assert archives.import_archive(database, course, released_archive) == [original]
