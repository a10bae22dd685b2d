"""The preview of a submission in Canvas launches the enrollment that was graded."""

from dataclasses import replace

import pytest
from sqlalchemy import func, select

from lti_app.models import Quiz
from lti_app.services.quizzes import grade_passback
from tests.support.classroom import Student
from tests.support.lms import ROLE, STUDENT


@pytest.fixture
def launch_preview(publish_quiz, create_browser, lms, database, settings):
    """A function that launches like Canvas: with the course's resource link id, and no line item or parameters."""
    lms.services.is_canvas = True
    Student(create_browser(), publish_quiz()).complete_attempt("正1")
    grade_passback.deliver_grades(database, 1, replace(settings, public_url="http://localhost"))
    item = {"url": lms.services.assignments["3", "link-1"].submissions["21"].preview_url}

    def launch(**user):
        browser = create_browser()
        location = browser.finish_launch(browser.start_launch(item=item, link="course-link", **user)).location
        return location, browser.get_page(location).text_content() if location else ""

    return launch


def test_a_preview_opens_the_enrollment_for_a_teacher_and_its_student(launch_preview, database):
    location, text = launch_preview()
    assert (location, "正1" in text) == ("/courses/1/quizzes/1/students/1", True)
    location, text = launch_preview(user="21", roles=[STUDENT])
    assert (location, "1 / 3" in text) == ("/sittings/1", True)
    assert database.scalar(select(func.count(Quiz.id))) == 1


def test_a_preview_does_not_open_the_enrollment_for_other_users(launch_preview):
    assert launch_preview(user="22", roles=[STUDENT]) == (None, "")
    assert launch_preview(user="8", roles=[f"{ROLE}ContentDeveloper"])[0] == "/courses/1/"
    assert launch_preview(course="4")[0] == "/courses/2/"
