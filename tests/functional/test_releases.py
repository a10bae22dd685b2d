"""When students see keys: the last closing time, a teacher's release, changed deadlines and copied quizzes."""

import json
import sqlite3
from datetime import timedelta
from pathlib import Path

import pytest
from lxml import html
from sqlalchemy import select

from lti_app.database import open_database
from lti_app.models import Attempt, Quiz, Report, get_utc_now
from lti_app.services.quizzes.attempts import submit_all_overdue
from lti_app.settings import Settings
from tests.support.classroom import (
    Student,
    can_see_keys,
    format_time_from_now,
    make_questions,
    post_confirmed,
    read_picker_form,
)
from tests.support.lms import STUDENT

pytestmark = pytest.mark.storage

QUIZ = "/courses/1/quizzes/1"
SETTINGS = f"{QUIZ}/settings"
RELEASE = f"{QUIZ}/release"


def get_text(element):
    return " ".join(" ".join(element.itertext()).split())


def get_key_status(teacher):
    return get_text(teacher.get_page(QUIZ).get_element_by_id("key-status"))


def get_prompt(response):
    assert response.status_code == 409
    return get_text(html.fromstring(response.text).get_element_by_id("confirmation"))


def get_checked_options(student):
    return [label.text_content() for label in student.page.xpath("//label[input/@checked]")]


def submit_form(teacher, url):
    """Post the page's last form with its default values."""
    form = teacher.get_page(url).forms[-1]
    assert teacher.post(form.action, **dict(form.form_values())).status_code == 303


@pytest.fixture
def advance_clock(monkeypatch):
    def shift_clock(**duration):
        instant = get_utc_now() + timedelta(**duration)
        for module in ("models.quizzes", "models.attempts", "services.quizzes.attempts"):
            monkeypatch.setattr(f"lti_app.{module}.get_utc_now", lambda: instant)

    return shift_clock


def test_default_settings_show_the_score_and_hide_keys_until_the_release(teacher, publish_quiz, create_browser):
    item = publish_quiz()
    student = Student(create_browser(), item).complete_attempt("正1", "あ2")
    assert not can_see_keys(student)
    assert "1 / 3" in student.text
    assert "when your teacher releases them" in student.text
    assert "The keys are hidden" in get_key_status(teacher)
    assert student.browser.post(RELEASE).status_code == 401

    submit_form(teacher, RELEASE)
    assert can_see_keys(student)
    assert "The keys are released" in get_key_status(teacher)
    assert "Keys released" in get_text(teacher.get_page("/courses/1/quizzes"))
    absent_student = Student(create_browser(), item, "22")
    assert "has closed" in absent_student.text
    assert not can_see_keys(absent_student)


def test_keys_wait_for_the_longest_extension(teacher, publish_quiz, create_browser, database, advance_clock):
    item = publish_quiz(closes_at=format_time_from_now(minutes=10))
    student = Student(create_browser(), item).complete_attempt("正1")
    extended_student = Student(create_browser(), item, "22").start()
    teacher.post(f"{QUIZ}/students/2", minutes=30)
    expected_time = database.scalar(select(Quiz)).rules.closes_at + timedelta(minutes=30)
    for page in (student.page, teacher.get_page(QUIZ)):
        assert page.xpath("//*[@id='key-status']//time/@datetime") == [f"{expected_time.isoformat()}Z"]

    advance_clock(minutes=39)
    assert not can_see_keys(student)
    assert extended_student.choose("正1").status_code == 204
    advance_clock(minutes=41)
    assert (can_see_keys(student), can_see_keys(extended_student)) == (True, True)


def test_release_closes_the_quiz_by_default_and_revoking_reopens_it(
    teacher, publish_quiz, create_browser, send_grades, lms
):
    item = publish_quiz(closes_at=format_time_from_now(days=1))
    finished = Student(create_browser(), item, "21").complete_attempt("正1")
    in_progress = Student(create_browser(), item, "22").start()
    in_progress.choose("正1")
    not_started = Student(create_browser(), item, "23")
    teacher.post(f"{QUIZ}/students/2", minutes=30)
    lms.services.members["3"] = [{"user_id": user, "roles": [STUDENT]} for user in ("21", "22", "23", "24")]
    assert "3 students can still take the quiz. 1 attempt is in progress." in get_text(teacher.get_page(RELEASE))

    submit_form(teacher, RELEASE)
    assert in_progress.choose("正2").status_code == 409
    assert "has closed" in not_started.text
    assert (can_see_keys(finished), can_see_keys(in_progress)) == (True, True)
    send_grades()
    assert lms.services.get_scores() == {"21": (1, 3), "22": (1, 3)}

    assert "2 students can already see the keys" in get_text(teacher.get_page(RELEASE))
    submit_form(teacher, RELEASE)
    assert (can_see_keys(finished), can_see_keys(in_progress)) == (False, False)
    assert get_checked_options(in_progress) == ["正1"]
    assert "1 / 3" in not_started.complete_attempt("正1").text


@pytest.mark.parametrize(("attempts", "expected_after_first"), [(2, False), ("", True)])
def test_release_that_keeps_the_quiz_open_hides_keys_from_an_open_attempt(
    teacher, publish_quiz, create_browser, attempts, expected_after_first
):
    student = Student(create_browser(), publish_quiz(attempts=attempts)).complete_attempt("正1")
    teacher.post(RELEASE, mode="keep_open")
    assert "can still take the quiz" in get_key_status(teacher)
    assert can_see_keys(student) == expected_after_first
    assert not can_see_keys(student.start())
    student.submit("正1")
    assert can_see_keys(student)


@pytest.mark.parametrize("feedback", ["never", "each"])
def test_release_is_refused_unless_keys_are_deferred(teacher, publish_quiz, create_browser, feedback):
    student = Student(create_browser(), publish_quiz(feedback=feedback))
    assert not teacher.get_page(QUIZ).xpath(f"//a[@href='{RELEASE}']")
    assert teacher.post(RELEASE).status_code == 409
    assert can_see_keys(student.complete_attempt("正1")) == (feedback == "each")


def test_extension_after_a_release_admits_one_student_without_keys(
    teacher, publish_quiz, create_browser, advance_clock
):
    item = publish_quiz(attempts="")
    finished = Student(create_browser(), item, "21").complete_attempt("正1")
    absent = Student(create_browser(), item, "22")
    teacher.post(RELEASE)
    assert "1 student can already see the keys" in get_prompt(teacher.post(f"{QUIZ}/students/2", minutes=60))
    post_confirmed(teacher, f"{QUIZ}/students/2", minutes=60)
    teacher.post(RELEASE)  # a repeated post must not end the extension
    assert not can_see_keys(absent.complete_attempt("正1"))
    assert ("Start again" in absent.text, "Start again" in finished.text) == (True, False)
    advance_clock(minutes=61)
    assert can_see_keys(absent)


def test_only_a_new_closing_time_revokes_a_release(teacher, publish_quiz, create_browser):
    student = Student(create_browser(), publish_quiz()).complete_attempt("正1")
    teacher.post(RELEASE)
    assert teacher.post(SETTINGS, title="第4課", attempts=2).status_code == 303
    assert (can_see_keys(student), "Start again" in student.text) == (True, False)
    later = {"attempts": 2, "closes_at": format_time_from_now(days=1)}
    assert "The keys would be hidden again" in get_prompt(teacher.post(SETTINGS, **later))
    post_confirmed(teacher, SETTINGS, **later)
    assert (can_see_keys(student), "Start again" in student.text) == (False, True)


def test_past_closing_time_is_saved_only_after_confirmation(
    teacher, publish_quiz, create_browser, database, send_grades, lms
):
    item = publish_quiz()
    finished = Student(create_browser(), item, "21").complete_attempt("正1")
    in_progress = [Student(create_browser(), item, user).start() for user in ("22", "23")]
    response = teacher.post(SETTINGS, title="第4課", closes_at=format_time_from_now(days=-1))
    assert "2 attempts in progress would be submitted and graded. Students would see the keys" in get_prompt(response)
    submit_all_overdue(database)
    send_grades()
    assert lms.services.get_scores() == {"21": (1, 3)}
    assert (can_see_keys(finished), "第4課" in finished.text) == (False, False)
    assert in_progress[0].choose("正1").status_code == 204

    form = html.fromstring(response.text).forms[-1]
    fields = dict(form.form_values()) | {"confirmed": form.find(".//button").get("value")}
    assert teacher.post(form.action, **fields | {"closes_at": format_time_from_now(days=-2)}).status_code == 409
    assert teacher.post(form.action, **fields).status_code == 303
    send_grades()
    assert lms.services.get_scores() == {"21": (1, 3), "22": (1, 3), "23": (0, 3)}
    assert teacher.post(SETTINGS, title="第5課", closes_at=fields["closes_at"]).status_code == 303


def test_shortened_extension_needs_confirmation(teacher, publish_quiz, create_browser):
    student = Student(create_browser(), publish_quiz()).start()
    teacher.post(f"{QUIZ}/students/1", minutes=60)
    closes_at = format_time_from_now(minutes=-10)
    assert "keys" not in get_prompt(teacher.post(SETTINGS, closes_at=closes_at))
    post_confirmed(teacher, SETTINGS, closes_at=closes_at)
    prompt = get_prompt(teacher.post(f"{QUIZ}/students/1", minutes=6))
    assert "1 attempt in progress would be submitted and graded. Students would see the keys" in prompt
    assert student.choose("正1").status_code == 204


def test_past_closing_time_cannot_be_published(teacher, database):
    teacher.approve(teacher.create_bank(database, *make_questions(1)), 1)
    response = teacher.post(
        read_picker_form(teacher).action, question="1:1", closes_at=format_time_from_now(minutes=-1)
    )
    assert (response.status_code, "already passed" in response.text) == (422, True)
    assert database.scalar(select(Quiz)) is None


@pytest.mark.parametrize(
    ("url", "fields"),
    [(SETTINGS, {"closes_at": format_time_from_now(days=1)}), (SETTINGS, {}), (f"{QUIZ}/students/1", {"minutes": 120})],
    ids=["later closing time", "no closing time", "extension"],
)
def test_more_time_reopens_an_auto_submitted_attempt(
    teacher, publish_quiz, create_browser, send_grades, lms, url, fields
):
    item = publish_quiz()
    interrupted = Student(create_browser(), item, "21").start()
    interrupted.choose("正1", "あ2")
    finished = Student(create_browser(), item, "22").complete_attempt("正1")
    post_confirmed(teacher, SETTINGS, closes_at=format_time_from_now(hours=-1))
    send_grades()
    assert lms.services.get_scores() == {"21": (1, 3), "22": (1, 3)}
    assert teacher.post(f"{QUIZ}/students/1", minutes=30).status_code == 303
    assert "has closed" in interrupted.text

    prompt = get_prompt(teacher.post(url, **fields))
    assert "2 students can already see the keys" in prompt
    assert "1 attempt would be reopened" in prompt
    post_confirmed(teacher, url, **fields)
    assert get_checked_options(interrupted) == ["正1", "あ2"]
    assert (can_see_keys(interrupted), can_see_keys(finished)) == (False, False)
    assert "1 of 1 used" in finished.text
    for path in ("", "/students", "/students/1", "/results.csv"):
        assert teacher.client.get(QUIZ + path).status_code == 200

    interrupted.submit("正2", "正3")
    send_grades()
    assert lms.services.get_scores() == {"21": (3, 3), "22": (1, 3)}
    post_confirmed(teacher, SETTINGS, closes_at=format_time_from_now(days=2))
    assert "1 of 1 used" in interrupted.text


@pytest.mark.parametrize("launch", [{"link": "link-2"}, {"course": "9", "history": "3"}], ids=["activity", "course"])
def test_undated_copy_is_open_and_inherits_no_release(teacher, publish_quiz, create_browser, launch):
    item = publish_quiz()
    Student(create_browser(), item).complete_attempt("正1")
    teacher.post(RELEASE)
    student = Student(create_browser(), item, "22", **launch).complete_attempt("正1")
    assert ("1 / 3" in student.text, can_see_keys(student)) == (True, False)


@pytest.mark.parametrize("date_field", ["opens_at", "closes_at"])
def test_copy_with_expired_dates_cannot_be_started_until_its_settings_are_saved(
    teacher, publish_quiz, create_browser, date_field
):
    item = publish_quiz()
    Student(create_browser(), item)
    post_confirmed(teacher, SETTINGS, **{date_field: format_time_from_now(days=-100)})
    student = Student(create_browser(), item, "22", course="9", history="3")
    assert "Your teacher must check its settings first" in student.text
    assert not student.page.forms
    student.browser.csrf_token = (
        student.browser.get_page(f"{student.url}/questions/4/report").forms[0].fields["csrf_token"]
    )
    assert student.browser.post(f"{student.url}/attempts/1").status_code == 409

    successor = create_browser().launch(user="8", course="9")
    assert "Students cannot start it" in get_text(successor.get_page("/courses/2/quizzes/2"))
    successor.post("/courses/2/quizzes/2/settings")
    assert "1 / 3" in student.complete_attempt("正1").text


def test_migration_keeps_reports_and_flags_stored_attempts_and_copies(tmp_path):
    unconfirmed = json.dumps({"is_unconfirmed": True})
    with sqlite3.connect(tmp_path / "anaume.sqlite") as connection:
        connection.executescript((Path(__file__).parents[1] / "released/database-0002.sql").read_text("utf-8"))
        connection.executescript(f"""
            CREATE TEMP TABLE second_course AS SELECT * FROM course WHERE id = 1;
            UPDATE second_course SET id = 9, lms_id = '9';
            INSERT INTO course SELECT * FROM second_course;
            UPDATE quiz SET reference = 'dated', rules = '{{"closes_at": "2027-01-04T18:30:00"}}';
            UPDATE attempt SET submitted_at = '2027-01-04 19:00:00.000000' WHERE id = 3;
            INSERT INTO quiz VALUES
                (2, 9, 'dated', 'unstarted', 'link-2', NULL, 0, '{unconfirmed}', '2027-01-05 00:00:00'),
                (3, 9, 'dated', 'started', 'link-3', NULL, 0, '{unconfirmed}', '2027-01-05 00:00:00'),
                (4, 9, 'undated', 'undated', 'link-4', NULL, 0, '{unconfirmed}', '2027-01-05 00:00:00');
            INSERT INTO sitting VALUES (3, 3, 1, 'seed', 0, 0);
            INSERT INTO attempt VALUES (4, 3, 1, 0, '2027-01-05 01:00:00', NULL);
        """)
    with open_database(Settings(home=tmp_path))() as database:
        assert [quiz.title for quiz in database.scalars(select(Quiz)) if quiz.rules.has_expired_dates] == ["unstarted"]
        assert database.scalars(select(Attempt.id).filter_by(is_auto_submitted=True)).all() == [3]
        assert database.scalars(select(Report.text)).all() == ["むずかしい"]
