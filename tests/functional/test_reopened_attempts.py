"""Changes that give more time after the closing time: their confirmation, and the grade of a reopened attempt."""

from lxml import html

from tests.support.classroom import Student, can_see_keys, format_time_from_now, post_confirmed

QUIZ = "/courses/1/quizzes/1"
SETTINGS = f"{QUIZ}/settings"


def get_prompt(response):
    assert response.status_code == 409
    return " ".join(html.fromstring(response.text).get_element_by_id("confirmation").text_content().split())


def test_reopening_an_attempt_whose_keys_were_shown_needs_confirmation(teacher, publish_quiz, create_browser):
    item = publish_quiz(feedback="each")
    Student(create_browser(), item, "21").complete_attempt("正1")
    interrupted = Student(create_browser(), item, "22").start()
    interrupted.choose("あ1")
    post_confirmed(teacher, SETTINGS, feedback="each", closes_at=format_time_from_now(minutes=-1))
    assert can_see_keys(interrupted)

    prompt = get_prompt(teacher.post(SETTINGS, feedback="each", closes_at=format_time_from_now(days=1)))
    assert "2 students can already see the keys" in prompt
    assert "1 attempt would be reopened" in prompt
    assert "has closed" in interrupted.text


def test_extending_a_practice_quiz_needs_no_confirmation(teacher, publish_quiz, create_browser):
    Student(create_browser(), publish_quiz(feedback="each")).complete_attempt("正1")
    post_confirmed(teacher, SETTINGS, feedback="each", closes_at=format_time_from_now(minutes=-1))
    assert teacher.post(SETTINGS, feedback="each", attempts=2).status_code == 303


def test_extra_minutes_that_hide_visible_keys_need_confirmation(teacher, publish_quiz, create_browser):
    """Otherwise an extra attempt, saved afterwards, would be granted with no prompt at all."""
    student = Student(create_browser(), publish_quiz()).complete_attempt("あ1")
    post_confirmed(teacher, SETTINGS, closes_at=format_time_from_now(minutes=-1))

    prompt = get_prompt(teacher.post(f"{QUIZ}/students/1", minutes=60))
    assert "1 student can already see the keys. The keys would be hidden again." in prompt
    assert can_see_keys(student)


def test_reopening_a_later_attempt_sends_the_score_of_the_earlier_one(
    teacher, publish_quiz, create_browser, send_grades, lms
):
    rules = {"attempts": 2, "counted": "last"}
    student = Student(create_browser(), publish_quiz(**rules)).complete_attempt("正1", "正2")
    student.start().choose("正1")
    post_confirmed(teacher, SETTINGS, **rules, closes_at=format_time_from_now(minutes=-1))
    send_grades()
    assert lms.services.get_scores() == {"21": (1, 3)}
    post_confirmed(teacher, SETTINGS, **rules)
    send_grades()
    assert lms.services.get_scores() == {"21": (2, 3)}
