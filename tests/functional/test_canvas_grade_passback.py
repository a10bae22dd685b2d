"""Canvas's gradebook: manual overrides, the late policy, the attempt limit and clock skew."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from sqlalchemy import select, update

from lti_app.database import open_database
from lti_app.models import Grade, Quiz, get_utc_now
from lti_app.services.quizzes import grade_passback
from lti_app.settings import Settings
from tests.support.classroom import Student, pick_questions
from tests.support.gradebook import QUIZ, change_option, change_question, find_button, get_text, press_button


@pytest.fixture(autouse=True)
def assignment(lms, monkeypatch):
    """The quiz's Canvas assignment. It has 12 points, so each of the 3 questions is worth 4."""
    lms.services.is_canvas = True
    monkeypatch.setattr(grade_passback, "_MIN_POST_INTERVAL", timedelta())  # only Moodle needs the delay
    return lms.services.assignments["3", "link-1"]


@pytest.fixture
def retry_grades(database, send_grades):
    """A function that runs one delivery round without the backoff delay."""

    def retry():
        database.execute(update(Grade).values(next_try_at=get_utc_now()))
        database.commit()
        send_grades(wait=False)

    return retry


@pytest.mark.storage
def test_a_drop_asks_before_it_overwrites_an_override(teacher, publish_quiz, create_browser, send_grades, assignment):
    item = publish_quiz()
    for user in ("21", "22"):
        Student(create_browser(), item, user).complete_attempt("正1")
    send_grades()
    assignment.grade_manually("21", 9)
    assert "2 grades will be sent to the gradebook. If a mark was changed" in change_question(teacher, 3)
    send_grades()
    assert assignment.get_points() == {"21": 9, "22": 6}
    assert "1 grade has not reached" in get_text(teacher, QUIZ)
    assert "Your decision is needed Canvas has a different mark: 75%. Replace with 50%" in get_text(teacher)

    press_button(teacher, "Keep Canvas's mark")
    send_grades()
    assert assignment.get_points() == {"21": 9, "22": 6}
    assert "has not reached" not in get_text(teacher)
    press_button(teacher, "Replace with")
    send_grades()
    assert assignment.get_points() == {"21": 6, "22": 6}
    change_question(teacher, 3, "restore")
    send_grades()
    assert assignment.get_points() == {"21": 4, "22": 4}


@pytest.mark.parametrize("override_points", [1, None])
@pytest.mark.parametrize("has_result_scope", [True, False])
def test_no_change_overwrites_an_override(
    teacher, publish_quiz, create_browser, send_grades, lms, assignment, override_points, has_result_scope
):
    lms.services.has_result_scope = has_result_scope
    student = (
        Student(create_browser(), publish_quiz(attempts=3))
        .complete_attempt("正1", "正2")
        .complete_attempt("正1", "あ2", "あ3")
    )
    send_grades()
    assert assignment.get_points() == {"21": 8}
    assignment.grade_manually("21", override_points)
    for change in (
        lambda: teacher.post(f"{QUIZ}/settings", attempts=3, counted="last"),
        lambda: change_question(teacher, 3),
        lambda: change_question(teacher, 3, "restore"),
        lambda: change_option(teacher, "あ2"),
        lambda: change_option(teacher, "あ2", "refuse"),
        lambda: teacher.post(f"{QUIZ}/grades", sitting=1),
        lambda: student.complete_attempt("正1", "正2", "正3"),
    ):
        change()
        assert "On its way" in get_text(teacher)
        send_grades()
        assert assignment.get_points() == {"21": override_points}
        assert "Your decision is needed" in get_text(teacher)
    press_button(teacher, "Replace with")
    send_grades()
    assert assignment.get_points() == {"21": 12}


def test_resuming_after_a_restore_keeps_a_newer_score(
    teacher, publish_quiz, create_browser, send_grades, database, assignment
):
    Student(create_browser(), publish_quiz()).complete_attempt("正1")
    database.execute(update(Quiz).values(are_grades_paused=True))
    database.commit()
    timestamp = datetime.now(UTC).isoformat()
    newer_score = {"userId": "21", "scoreGiven": 2, "scoreMaximum": 3, "timestamp": timestamp}
    assignment.post_score(newer_score | {"submission": {"submittedAt": timestamp}})
    assert "1 grade will be sent" in get_text(teacher, QUIZ)
    teacher.post(f"{QUIZ}/grades/resume")
    send_grades()
    assert assignment.get_points() == {"21": 8}
    assert "Canvas has a different mark: 66.67%." in get_text(teacher)


@pytest.mark.parametrize("has_result_scope", [True, False])
def test_a_first_score_keeps_an_earlier_override(
    publish_quiz, create_browser, send_grades, lms, assignment, has_result_scope
):
    lms.services.has_result_scope = has_result_scope
    assignment.grade_manually("21", 10)
    item = publish_quiz()
    for user in ("21", "22"):
        Student(create_browser(), item, user).complete_attempt("正1")
    send_grades()
    assert assignment.get_points() == {"21": 10, "22": 4}


@pytest.mark.storage
def test_a_decision_applies_only_to_the_override_that_was_shown(
    teacher, publish_quiz, create_browser, send_grades, assignment
):
    item = publish_quiz()
    for user in ("21", "22"):
        assignment.grade_manually(user, 9)
        Student(create_browser(), item, user).complete_attempt("正1")
    send_grades()
    stale_fields = find_button(teacher, "Replace all")
    assignment.grade_manually("21", 12)
    press_button(teacher, "Replace all")
    send_grades()
    assert assignment.get_points() == {"21": 12, "22": 4}
    assert teacher.post(f"{QUIZ}/grades", **stale_fields).status_code == 409
    send_grades()
    assert "Canvas has a different mark: 100%." in get_text(teacher)


def test_an_override_survives_a_score_that_temporarily_equals_it(
    teacher, publish_quiz, create_browser, send_grades, assignment
):
    Student(create_browser(), publish_quiz()).complete_attempt("正1", "正2")
    send_grades()
    assignment.grade_manually("21", 12)
    for change in ("drop", "restore"):
        change_question(teacher, 3, change)
        send_grades()
        assert assignment.get_points() == {"21": 12}
        assert "decision" not in get_text(teacher)


def test_a_failed_read_posts_nothing_and_is_retried(
    teacher, publish_quiz, create_browser, retry_grades, lms, assignment
):
    Student(create_browser(), publish_quiz()).complete_attempt("正1")
    lms.services.request_hook = lambda path: ("Rate Limit Exceeded", 403) if path.endswith("/results") else None
    retry_grades()
    assert (lms.services.posts, "Will be tried again" in get_text(teacher)) == ([], True)
    lms.services.request_hook = lambda path: None
    retry_grades()
    assert assignment.get_points() == {"21": 4}


def test_the_score_of_the_activitys_earlier_quiz_is_no_override(
    teacher, publish_quiz, create_browser, send_grades, assignment
):
    Student(create_browser(), publish_quiz()).complete_attempt("正1")
    send_grades()
    Student(create_browser(), pick_questions(teacher)).complete_attempt("正1", "正2")
    send_grades()
    assert assignment.get_points() == {"21": 8}


@pytest.mark.storage
def test_the_late_policy_uses_the_date_of_the_counted_attempt(
    teacher, publish_quiz, create_browser, send_grades, assignment
):
    student = Student(create_browser(), publish_quiz(attempts=2)).complete_attempt("正1")
    send_grades()
    assignment.due_at = datetime.now(UTC)
    student.complete_attempt("正1", "正2")
    send_grades()
    assert assignment.get_points() == {"21": 8 - 3}
    change_question(teacher, 3)  # the deduction is no override, and regrading is no attempt
    send_grades()
    assert (assignment.get_points(), assignment.submissions["21"].attempt_count) == ({"21": 12 - 3}, 2)
    change_question(teacher, 2)  # now the first attempt is as good as the second
    send_grades()
    assert assignment.get_points() == {"21": 12}


@pytest.mark.parametrize("allowed_attempts", [1, None])
@pytest.mark.parametrize("has_result_scope", [True, False])
def test_a_retry_after_a_lost_response_is_one_submission(
    teacher, publish_quiz, create_browser, retry_grades, lms, assignment, allowed_attempts, has_result_scope
):
    assignment.allowed_attempts = allowed_attempts
    lms.services.has_result_scope = has_result_scope
    lms.services.lost_response_count = 1
    Student(create_browser(), publish_quiz()).complete_attempt("正1")
    retry_grades()
    assert "Will be tried again" in get_text(teacher)
    retry_grades()
    assert "Sent" in get_text(teacher)
    assert (assignment.get_points(), assignment.submissions["21"].attempt_count) == ({"21": 4}, 1)


def test_a_later_attempt_arrives_after_a_lost_response_and_past_the_attempt_limit(
    publish_quiz, create_browser, retry_grades, lms, assignment
):
    assignment.allowed_attempts = 1
    lms.services.lost_response_count = 1
    student = Student(create_browser(), publish_quiz(attempts=2)).complete_attempt("正1")
    retry_grades()
    student.complete_attempt("正1", "正2")
    lms.services.request_hook = lambda path: ("", 503) if path.endswith("/scores") else None
    retry_grades()
    lms.services.request_hook = lambda path: None
    retry_grades()
    assert assignment.get_points() == {"21": 8}


def test_clock_skew_is_named_and_retried_until_it_passes(
    teacher, publish_quiz, create_browser, retry_grades, database, assignment
):
    assignment.clock_offset = timedelta(hours=-9)
    Student(create_browser(), publish_quiz()).complete_attempt("正1")
    for _ in range(12):
        retry_grades()
    assert database.scalar(select(Grade.retry_count)) == 12
    assert "Will be tried again Send again The clocks of Anaume and the LMS disagree." in get_text(teacher)
    assignment.clock_offset = timedelta()
    retry_grades()
    assert assignment.get_points() == {"21": 4}


def test_a_grade_delivered_by_an_earlier_release_is_recognised(tmp_path):
    dump = Path(__file__).parents[1] / "released" / "database-0002.sql"
    with closing(sqlite3.connect(tmp_path / "anaume.sqlite")) as connection:
        connection.executescript(dump.read_text("utf-8"))
    with open_database(Settings(home=tmp_path))() as database:
        sent, waiting = database.scalars(select(Grade).order_by(Grade.sitting_id))
    assert (sent.delivered_ratio, sent.delivered_submitted_at) == (0.5, sent.submitted_at)
    assert (waiting.delivered_ratio, waiting.delivered_submitted_at) == (None, None)
