"""A course history yields a quiz only where no teacher can have typed it. User 8 never taught the source course 3."""

import pytest
from sqlalchemy import func, select

from lti_app.models import StoredBank
from tests.support.canvas import get_navigation, set_link_parameters
from tests.support.classroom import Student, format_time_from_now, read_picker_form

pytestmark = pytest.mark.storage

COPY = {"course": "9", "link": "link-9"}


def launch_copy(create_browser, item, **launch):
    browser = create_browser()
    return browser.finish_launch(browser.start_launch(user="8", item=item, **COPY | launch))


def count_banks(database):
    return database.scalar(select(func.count(StoredBank.id)))


@pytest.mark.parametrize("has_closing_time", [False, True])
@pytest.mark.parametrize("is_canvas", [False, True])
def test_a_history_typed_into_a_link_yields_no_quiz(
    publish_quiz, create_browser, lms, database, is_canvas, has_closing_time
):
    lms.services.is_canvas = is_canvas
    item = publish_quiz(closes_at=format_time_from_now(days=1) if has_closing_time else "")
    forged = set_link_parameters(item, anaume_course_history="3")
    create_browser().launch(user="8", **get_navigation("9"))
    assert launch_copy(create_browser, forged).status_code == 403
    assert Student(create_browser(), forged, **COPY).launch_response.status_code == 403
    assert count_banks(database) == 1


def test_a_history_typed_into_a_courses_own_canvas_installation_yields_no_quiz(
    publish_quiz, create_browser, lms, database
):
    lms.services.is_canvas = True
    item = publish_quiz()
    create_browser().launch(user="8", deployment="2", history="3", **get_navigation("9"))
    statuses = [launch_copy(create_browser, item, deployment=deployment).status_code for deployment in ("2", "1")]
    assert (statuses, count_banks(database)) == ([403, 403], 1)


def test_a_moodle_without_the_tool_parameter_is_not_trusted_until_it_is_added(
    publish_quiz, create_browser, teacher, lms
):
    configured_parameters = lms.tool_parameters
    lms.tool_parameters = {}
    item = publish_quiz()
    assert launch_copy(create_browser, set_link_parameters(item, anaume_course_history="3")).status_code == 403
    lms.tool_parameters = configured_parameters
    read_picker_form(teacher)
    assert launch_copy(create_browser, item, history="3").status_code == 303


@pytest.mark.parametrize(
    "linkless_launch", [get_navigation("9"), {"course": "9", "accept_type": "ltiResourceLink"}], ids=str
)
def test_a_canvas_copy_opens_after_one_launch_without_a_link(publish_quiz, create_browser, lms, linkless_launch):
    lms.services.is_canvas = True
    item = publish_quiz(closes_at=format_time_from_now(days=1))
    refused = launch_copy(create_browser, item, history="5,3")
    assert (refused.status_code, "course navigation" in refused.text) == (403, True)
    create_browser().launch(user="8", history="5,3", **linkless_launch)
    assert "Start" in Student(create_browser(), item, **COPY).text


def test_the_source_teacher_needs_no_history_in_canvas(publish_quiz, create_browser, teacher, lms):
    lms.services.is_canvas = True
    item = publish_quiz()
    teacher.launch(item=item, deployment="2", **COPY)
    assert "Start" in Student(create_browser(), item, deployment="2", **COPY).text
