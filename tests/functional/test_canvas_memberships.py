"""Roles, deployments and rosters in a self-hosted Canvas."""

from datetime import timedelta

import jwt
import pytest
from lxml import html
from sqlalchemy import update

from lti_app.models import InstructorAccess, get_utc_now
from tests.support.canvas import ADMINISTRATOR, SECTION_RESTRICTED, get_navigation, set_link_parameters
from tests.support.classroom import Student, read_picker_form
from tests.support.lms import CLAIM, ROLE, STUDENT, TEACHER

pytestmark = pytest.mark.storage

ASSISTANT = [TEACHER, "http://purl.imsglobal.org/vocab/lis/v2/membership/Instructor#TeachingAssistant"]
TEST_STUDENT = [STUDENT, "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"]
CONCLUDED = {"roles": [], "variables": {"$Canvas.membership.concludedRoles": "Instructor"}}
PERMISSIONS = "$Canvas.membership.permissions<manage_assignments_edit,manage_grades>"
BANK = "/courses/1/banks/1"
QUIZ = "/courses/1/quizzes/1"
RESULTS = f"{QUIZ}/students"


@pytest.fixture
def item(publish_quiz, create_browser, lms):
    """A quiz in a Canvas that was configured from canvas.json."""
    lms.services.is_canvas = True
    lms.tool_parameters = create_browser().client.get("/lti/canvas.json").json["custom_fields"]
    return publish_quiz()


def get_statuses(browser):
    return [browser.client.get(url).status_code for url in (BANK, RESULTS)]


def get_listed_names(teacher, url=RESULTS):
    return [" ".join(cell.text_content().split()) for cell in teacher.get_page(url).xpath("//tbody//th")]


def set_roster(lms, **roles_by_user):
    lms.services.members["3"] = [
        {"user_id": user, "name": user, "roles": roles} for user, roles in roles_by_user.items()
    ]


def test_a_launch_without_a_role_ends_access_but_keeps_the_right_to_copy(item, teacher, create_browser):
    assert create_browser().launch(roles=[], **get_navigation()).home is None
    assert get_statuses(teacher) == [401, 401]
    successor = create_browser().launch(item=item, course="9", link="link-9")
    assert successor.home == "/courses/2/quizzes/2"
    assert successor.post("/courses/2/copy/from/1", bank=1).status_code == 303

    create_browser().launch(user="8").submit_text("水を【飲む】。", title="Written later")
    assert "Written later" not in successor.get_page("/courses/2/copy").text_content()


def test_a_concluded_course_is_read_only_for_its_teacher(item, create_browser, database):
    database.execute(update(InstructorAccess).values(expires_at=get_utc_now() - timedelta(days=90)))
    database.commit()
    former_teacher = create_browser().launch(**CONCLUDED, **get_navigation())
    assert "第3課" in former_teacher.get_page(former_teacher.home).text_content()
    assert get_statuses(former_teacher) == [200, 403]
    refused = former_teacher.post("/courses/1/banks/delete", bank=1)
    assert (refused.status_code, "read-only" in refused.text) == (403, True)
    assert create_browser().launch(course="4").post("/courses/2/copy/from/1", bank=1).status_code == 303


def test_a_concluded_role_needs_an_earlier_launch_and_does_not_count_in_a_link(item, create_browser):
    assert create_browser().launch(user="8", **CONCLUDED, **get_navigation()).home is None
    assert (
        create_browser().launch(roles=[], item=set_link_parameters(item, anaume_concluded_roles="Instructor")).home
        is None
    )


@pytest.mark.parametrize(
    ("roles", "permissions", "expected"),
    [
        ([ADMINISTRATOR], "manage_assignments_edit,manage_grades", [200, 200]),
        ([ADMINISTRATOR], "manage_assignments_edit", [200, 403]),
        ([ADMINISTRATOR], "", [401, 401]),
        ([ADMINISTRATOR], PERMISSIONS, [401, 401]),
        ([ADMINISTRATOR, STUDENT], "manage_assignments_edit,manage_grades", [401, 401]),
        ([f"{ROLE}Mentor"], "manage_assignments_edit,manage_grades", [401, 401]),
    ],
)
def test_an_admin_has_the_rights_of_their_permissions_in_the_course(item, create_browser, roles, permissions, expected):
    variables = {PERMISSIONS: permissions, SECTION_RESTRICTED: True}  # true for anyone without an enrolment
    assert get_statuses(create_browser().launch(user="8", roles=roles, variables=variables, item=item)) == expected


def test_an_admin_without_permissions_is_told_what_to_do(item, create_browser):
    browser = create_browser()
    assert "Enrol yourself" in browser.finish_launch(browser.start_launch(user="8", roles=[ADMINISTRATOR])).text


@pytest.mark.parametrize(
    ("roles", "reported", "expected_status"),
    [
        (ASSISTANT, True, 403),
        (ASSISTANT, "true", 403),
        (ASSISTANT, False, 200),
        (ASSISTANT, "false", 200),
        (ASSISTANT, SECTION_RESTRICTED, 403),
        ([TEACHER], "true", 403),
        ([TEACHER], SECTION_RESTRICTED, 200),
    ],
)
def test_a_section_restricted_user_sees_no_students(item, create_browser, roles, reported, expected_status):
    browser = create_browser().launch(
        user="8", roles=roles, variables={SECTION_RESTRICTED: reported}, **get_navigation()
    )
    assert get_statuses(browser) == [200, expected_status]


def test_a_link_cannot_clear_a_section_restriction(item, create_browser):
    assistant = {"user": "8", "roles": ASSISTANT}
    create_browser().launch(**assistant, item=item, variables={SECTION_RESTRICTED: True})
    forged = set_link_parameters(item, anaume_section_restricted="false")
    assert get_statuses(create_browser().launch(**assistant, item=forged)) == [200, 403]
    unrestricted = create_browser().launch(**assistant, variables={SECTION_RESTRICTED: False}, **get_navigation())
    assert get_statuses(unrestricted) == [200, 200]


def test_a_quiz_link_reports_the_restriction_for_an_older_registration(item, create_browser, lms):
    lms.tool_parameters = {}
    assistant = {"user": "8", "roles": ASSISTANT, "variables": {SECTION_RESTRICTED: False}}
    assert get_statuses(create_browser().launch(**assistant, **get_navigation())) == [200, 403]
    create_browser().launch(**assistant, item=item)
    assert get_statuses(create_browser().launch(**assistant, **get_navigation())) == [200, 200]


def test_a_reinstalled_tool_keeps_the_courses_banks_and_attempts(item, create_browser):
    Student(create_browser(), item).complete_attempt("正1")
    assert "1 of 1 used" in Student(create_browser(), item, deployment="2").text
    assert get_statuses(create_browser().launch(user="8", deployment="2")) == [200, 200]
    assert get_statuses(create_browser().launch(user="8", client_id="other-school")) == [401, 401]


def test_a_picker_answers_with_the_deployment_of_its_own_launch(item, teacher, create_browser):
    form = read_picker_form(teacher, deployment="2")
    Student(create_browser(), item, deployment="1")
    response = teacher.post(form.action, question=form.xpath(".//*[@name='question']/@value"))
    token = html.fromstring(response.text).forms[0].fields["JWT"]
    assert jwt.decode(token, options={"verify_signature": False})[f"{CLAIM}deployment_id"] == "2"


def test_the_test_student_is_left_out_of_the_class(item, teacher, create_browser, lms):
    set_roster(lms, A=[STUDENT], Test=TEST_STUDENT)
    assert get_listed_names(teacher) == ["A"]
    Student(create_browser(), item, "A").complete_attempt("正1")
    browser = create_browser()
    test_student = Student(browser, item, "Test")
    browser.launch(user="Test", roles=TEST_STUDENT, item=item)
    test_student.complete_attempt("正1")
    assert get_listed_names(teacher) == ["A", "Test (teacher)"]
    assert "first attempt of 1 student" in teacher.get_page(QUIZ).text_content()


def test_only_assigned_students_and_those_with_attempts_are_listed(item, teacher, create_browser, lms):
    set_roster(lms, **{user: [STUDENT] for user in "ABCDE"})
    lms.services.assignees = {"link-1": {"A", "B", "D"}, "link-2": {"C"}}
    Student(create_browser(), item, "E").complete_attempt()
    teacher.launch(item=item, link="link-2")
    assert get_listed_names(teacher) == ["A", "B", "D", "E"]
    assert get_listed_names(teacher, "/courses/1/quizzes/2/students") == ["C"]

    lms.services.assignees["link-1"] = {"C"}
    teacher.post(f"{QUIZ}/roster")
    assert get_listed_names(teacher) == ["C", "E"]


def test_moodles_roster_is_not_filtered_by_the_activity(publish_quiz, teacher, lms):
    teacher.launch(item=publish_quiz())
    set_roster(lms, A=[STUDENT])
    lms.services.assignees = {"link-1": set()}  # as after the activity's date restriction has expired
    assert get_listed_names(teacher) == ["A"]
