import time
from datetime import timedelta

import flask
import pytest
from sqlalchemy import select, update

from generator.messages import render_text
from lti_app.i18n import load_translations
from lti_app.lti import http_client
from lti_app.models import Grade, Platform, Quiz, get_utc_now
from lti_app.services.quizzes import grade_passback
from tests.support.classroom import Student, format_time_from_now, make_questions, pick_questions, post_confirmed
from tests.support.gradebook import QUIZ, change_option, change_question, get_text
from tests.support.lms import Lms

pytestmark = pytest.mark.storage


def mock_score_response(*response):
    """Return a request hook for the mock LMS that answers each score post with `response`."""
    return lambda path: response if path.endswith("/scores") else None


@pytest.mark.parametrize(("grading_method", "expected", "expected_post_count"), [("best", 2, 1), ("last", 1, 2)])
def test_the_score_that_counts_is_sent_and_nothing_else(
    publish_quiz, create_browser, send_grades, lms, grading_method, expected, expected_post_count
):
    student = Student(create_browser(), publish_quiz(attempts=3, counted=grading_method))
    for options in (("正1", "正2"), ("正1",)):
        student.complete_attempt(*options)
        send_grades()
    student.start().choose("正1")
    send_grades()
    assert (lms.services.get_scores(), len(lms.services.posts)) == ({"21": (expected, 3)}, expected_post_count)


def test_after_an_hours_outage_every_grade_arrives(
    teacher, publish_quiz, create_browser, send_grades, lms, database, monkeypatch
):
    item = publish_quiz()
    requested_paths = []
    start = get_utc_now()

    def simulate_outage(path):
        if path == "/jwks":
            return None
        requested_paths.append(path)
        return "<h1>Maintenance</h1>", 503

    lms.services.request_hook = simulate_outage
    for user in range(5):
        Student(create_browser(), item, str(20 + user)).complete_attempt("正1")
    for seconds in range(0, 3600 + 301, 10):
        if seconds == 3600:
            assert 1 < len(requested_paths) < 25  # retried, with backoff
            assert get_text(teacher).count("Will be tried again Send again The LMS answered with status 503.") == 5
            lms.services.request_hook = lambda path: None
        monkeypatch.setattr(grade_passback, "get_utc_now", lambda seconds=seconds: start + timedelta(seconds=seconds))
        send_grades(wait=False)
    assert lms.services.get_scores() == {str(user): (1, 3) for user in range(20, 25)}
    assert "not reached" not in get_text(teacher)


@pytest.mark.parametrize(
    "response",
    [
        ("", 429),
        ("403 Forbidden (Rate Limit Exceeded)", 403),
        ("<html>Back soon", 200),
        ("", 302),
        ("", 500),
        ("", 409),
        ("<h1>No route", 404),
    ],
)
def test_a_transient_error_is_retried(publish_quiz, create_browser, send_grades, lms, database, response):
    Student(create_browser(), publish_quiz()).complete_attempt("正1")
    lms.services.request_hook = mock_score_response(*response)
    send_grades(wait=False)
    grade = database.scalar(select(Grade))
    assert (grade.delivery, grade.retry_count, grade.next_try_at > get_utc_now()) == ("waiting", 1, True)


@pytest.mark.parametrize(
    ("response", "expected_error"),
    [
        (("", 400), "may be a teacher"),
        (({"errors": {"message": "This course has concluded."}}, 422), "The course has ended in the LMS"),
        (({"errors": {"message": "This assignment is still unpublished"}}, 422), "assignment is not published"),
        (("", 404), "no longer has this gradebook column"),
        (
            ({"errors": {"message": "User not found in course or is <b>not</b> a student"}}, 422),
            "is <b>not</b> a student",
        ),
    ],
)
def test_a_refused_grade_shows_its_cause_and_can_be_sent_again(
    teacher, publish_quiz, create_browser, send_grades, lms, response, expected_error
):
    Student(create_browser(), publish_quiz()).complete_attempt("正1")
    lms.services.members["3"] = [{"user_id": "21", "roles": ["Learner"]}]
    lms.services.request_hook = mock_score_response(*response)
    send_grades()
    assert "1 grade has not reached" in teacher.get_page(QUIZ).text_content()
    assert ("Refused" in get_text(teacher), expected_error in get_text(teacher)) == (True, True)
    lms.services.request_hook = lambda path: None
    send_grades()
    assert lms.services.get_scores() == {}
    teacher.post(f"{QUIZ}/grades", sitting=1)
    send_grades()
    assert (lms.services.get_scores(), "Sent" in get_text(teacher)) == ({"21": (1, 3)}, True)


def test_an_ambiguous_400_is_retried_a_limited_number_of_times(
    teacher, publish_quiz, create_browser, send_grades, lms, database, monkeypatch
):
    Student(create_browser(), publish_quiz()).complete_attempt("正1")
    database.execute(update(Platform).values(product_family="sakailms.org"))
    database.commit()
    requests = []

    def reject_scores(path):
        if not path.endswith("/scores"):
            return None
        requests.append(path)
        return "", 400

    lms.services.request_hook = reject_scores
    for hours in range(12):
        monkeypatch.setattr(grade_passback, "get_utc_now", lambda hours=hours: get_utc_now() + timedelta(hours=hours))
        send_grades(wait=False)
    assert len(requests) == 10
    assert "Refused Send again The LMS answered with status 400." in get_text(teacher)


def test_a_failing_grade_does_not_block_other_grades(publish_quiz, create_browser, send_grades, lms):
    item = publish_quiz()
    lms.services.request_hook = lambda path: ("", 500) if b'"21"' in flask.request.data else None
    for user in ("21", "22"):
        Student(create_browser(), item, user).complete_attempt()
    send_grades(wait=False)
    assert lms.services.get_scores() == {"22": (0, 3)}


def test_a_score_that_changes_while_it_is_sent_is_sent_after_it(publish_quiz, create_browser, send_grades, lms):
    student = Student(create_browser(), publish_quiz(attempts=2)).complete_attempt("正1").start()

    def submit_during_post(path):
        if "scores" in path:
            student.submit("正1", "正2")

    lms.services.request_hook = submit_during_post
    send_grades()
    assert [score["scoreGiven"] for _, score in lms.services.posts] == [1, 2]
    assert lms.services.get_scores() == {"21": (2, 3)}


def test_accepting_and_dropping_regrade_all_attempts(teacher, publish_quiz, create_browser, send_grades, lms):
    item = publish_quiz(attempts=2)
    Student(create_browser(), item, "21").complete_attempt("正1", "正2").complete_attempt("あ1", "正2", "正3")
    Student(create_browser(), item, "22").complete_attempt("正1")
    unfinished = Student(create_browser(), item, "23").start()
    send_grades()
    assert "1 grade will be sent to the gradebook. Moodle keeps" in change_option(teacher, "あ1")
    unfinished.submit("あ1", "正3")
    send_grades()
    assert lms.services.get_scores() == {"21": (3, 3), "22": (1, 3), "23": (2, 3)}
    assert [score["userId"] for _, score in lms.services.posts].count("22") == 1
    assert "あ1" not in teacher.get_options("/courses/1/banks/1", 1)

    for question_id, status in ((2, 303), (3, 303), (1, 400)):
        assert teacher.post(f"{QUIZ}/questions/{question_id}/drop").status_code == status
    teacher.post(f"{QUIZ}/questions/3/restore")
    change_option(teacher, "あ1", "refuse")
    send_grades()
    assert lms.services.get_scores() == {"21": (1, 2), "22": (1, 2), "23": (1, 2)}
    assert "第2文" not in unfinished.start().text


def test_the_confirmation_counts_the_grades_and_changes_nothing(
    teacher, publish_quiz, create_browser, send_grades, lms
):
    item = publish_quiz()
    for user, option in (("21", "あ1"), ("22", "あ1"), ("23", "正1")):
        Student(create_browser(), item, user).complete_attempt(option)
    Student(create_browser(), item, "24").start()
    send_grades()
    students_page = get_text(teacher)
    assert "3 grades will be sent" in get_text(teacher, f"{QUIZ}/questions/2/drop")
    assert get_text(teacher) == students_page
    for change, expected_count in (
        (lambda: change_option(teacher, "い1"), 0),
        (lambda: change_option(teacher, "あ1"), 2),
        (lambda: change_question(teacher, 2), 3),
    ):
        lms.services.posts.clear()
        text = change()
        send_grades()
        assert (f"{expected_count} grades will be sent" if expected_count else "No grade will be sent") in text
        assert len(lms.services.posts) == expected_count


def test_the_grade_of_a_reopened_attempt_is_withdrawn_until_resubmission(
    teacher, publish_quiz, create_browser, send_grades, lms
):
    student = Student(create_browser(), publish_quiz()).start()
    student.choose("正1")
    post_confirmed(teacher, f"{QUIZ}/settings", closes_at=format_time_from_now(minutes=-5))
    assert "1 of 1 have submitted" in get_text(teacher)
    post_confirmed(teacher, f"{QUIZ}/students/1", minutes=60)
    teacher.post(f"{QUIZ}/grades", sitting=1)
    send_grades()
    assert lms.services.posts == []
    assert "0 of 1 have submitted" in get_text(teacher)
    student.complete_attempt()
    send_grades()
    assert lms.services.get_scores() == {"21": (1, 3)}


def test_counting_another_attempt_sends_its_score(teacher, publish_quiz, create_browser, send_grades, lms):
    Student(create_browser(), publish_quiz(attempts=2)).complete_attempt("正1").complete_attempt("あ1")
    assert "1 grade will be sent" in get_text(teacher, f"{QUIZ}/settings")
    teacher.post(f"{QUIZ}/settings", attempts=2, counted="last")
    send_grades()
    assert lms.services.get_scores() == {"21": (0, 3)}


def test_a_quiz_whose_activity_got_other_content_sends_no_more(teacher, publish_quiz, create_browser, send_grades, lms):
    Student(create_browser(), publish_quiz()).complete_attempt()
    send_grades()
    time.sleep(1)
    Student(create_browser(), pick_questions(teacher)).complete_attempt("正1")
    teacher.post(f"{QUIZ}/questions/1/drop")
    for _ in range(2):
        send_grades(wait=False)
        time.sleep(0.6)
    assert lms.services.get_scores() == {"21": (1, 3)}


def test_a_grade_is_sent_once_its_line_item_exists(teacher, publish_quiz, create_browser, send_grades, lms):
    item = publish_quiz()
    Student(create_browser(), item, graded=False).complete_attempt("正1")
    send_grades(wait=False)
    assert "no gradebook column" in get_text(teacher)
    teacher.launch(item=item)
    send_grades()
    assert lms.services.get_scores() == {"21": (1, 3)}


def test_each_client_has_its_own_token_and_a_revoked_token_is_replaced(
    publish_quiz, create_browser, send_grades, lms, database
):
    item = publish_quiz()
    other_teacher = create_browser().launch(client_id="other-school")
    other_teacher.approve(other_teacher.create_bank(database, *make_questions(1)), 4)
    Student(
        create_browser(),
        pick_questions(other_teacher, launch={"client_id": "other-school"}),
        "31",
        client_id="other-school",
    ).complete_attempt()
    for user in ("21", "22"):
        Student(create_browser(), item, user).complete_attempt()
    send_grades()
    assert {score["userId"]: client for client, score in lms.services.posts} == {
        "21": "anaume",
        "22": "anaume",
        "31": "other-school",
    }
    assert sorted(lms.services.token_client_ids) == ["anaume", "other-school"]
    Student(create_browser(), item, "23").complete_attempt()
    lms.rotate_key()
    send_grades()
    assert "23" in lms.services.get_scores()


def test_a_grade_goes_only_to_the_registered_lms(teacher, publish_quiz, create_browser, send_grades, lms, database):
    Student(create_browser(), publish_quiz()).complete_attempt()
    with Lms() as other_lms:
        requested_paths = []
        other_lms.services.request_hook = requested_paths.append
        lms.services.request_hook = mock_score_response("", 307, {"Location": f"{other_lms.url}/scores"})
        send_grades(wait=False)
        database.execute(update(Quiz).values(line_item_url=f"{other_lms.url}/columns/3/1"))
        database.commit()
        send_grades()
    assert (requested_paths, "--lms-url" in get_text(teacher)) == ([], True)


@pytest.mark.parametrize(
    ("response", "timeout", "expected_error"),
    [
        (lambda: time.sleep(2), 0.5, "exceeded the timeout of 0.5 seconds."),
        (lambda: (time.sleep(0.1) or b" " for _ in range(50)), 0.5, "exceeded the timeout of 0.5 seconds."),
        (lambda: iter([b" " * 10**6] * 6), 10, "/scores exceeds the limit of 5,000,000 bytes."),
    ],
)
def test_a_slow_or_oversized_response_is_aborted(
    publish_quiz, create_browser, send_grades, lms, database, monkeypatch, response, timeout, expected_error
):
    Student(create_browser(), publish_quiz()).complete_attempt()
    monkeypatch.setattr(http_client, "TIMEOUT", timeout)
    lms.services.request_hook = lambda path: flask.Response(response()) if "scores" in path else None
    send_grades(wait=False)
    error = database.scalar(select(Grade.cause))
    assert error.endswith(expected_error)
    assert render_text(error, load_translations("ja")).startswith("LMS（http")
