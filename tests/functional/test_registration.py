import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import flask
import jwt
import pytest
from sqlalchemy import update

from lti_app.database import open_database
from lti_app.errors import LmsError
from lti_app.lti.origins import is_platform_url
from lti_app.lti.roster import read_students
from lti_app.lti.service_client import ServiceClient
from lti_app.models import Invitation, get_utc_now
from lti_app.services.platforms.registration import create_invitation, list_platforms
from lti_app.settings import Settings
from tests.support.lms import TOOL
from tests.support.server import run_anaume

CANVAS = "https://canvas.instructure.com"
AUDIENCE = "https://api.brightspace.com/auth/token"


@pytest.fixture
def open_invitation(create_browser, lms, database):
    """A function that requests the registration URL of one invitation, as an LMS does."""
    secret = create_invitation(database)

    def request_registration(headers=None, **changes):
        query = {"invitation": secret} | lms.build_registration_query() | changes
        return create_browser().client.get("/lti/register", query_string=query, headers=headers)

    return request_registration


def test_one_link_registers_one_lms_whose_later_deployments_are_admitted(
    open_invitation, create_browser, lms, database
):
    assert "Anaume is registered" in open_invitation().text
    [tool_config] = lms.registration_requests
    assert tool_config[TOOL]["domain"] == "localhost"
    assert "email" not in tool_config[TOOL]["claims"]
    client_id = list_platforms(database)[-1].client_id
    assert [create_browser().launch(client_id=client_id, deployment=deployment_id).home for deployment_id in "19"] == [
        "/courses/1/",
        "/courses/2/",
    ]
    assert open_invitation().status_code == 403
    assert len(lms.registration_requests) == 1


def test_without_a_valid_link_nothing_is_fetched(open_invitation, lms, database):
    paths = []
    lms.services.request_hook = paths.append
    assert [open_invitation(invitation=guess).status_code for guess in ("", "推測")] == [403, 403]
    database.execute(update(Invitation).values(expires_at=get_utc_now() - timedelta(seconds=1)))
    database.commit()
    assert "platform invite" in open_invitation().text
    assert paths == []


@pytest.mark.parametrize(
    ("query", "openid", "client", "expected_error"),
    [
        ({"openid_configuration": ""}, {}, {}, "not into a browser"),
        ({"openid_configuration": "file:///etc/hosts"}, {}, {}, "must be a valid URL that begins with https"),
        ({"registration_token": "used"}, {}, {}, "status 401"),
        ({}, {"issuer": "https://moodle.example"}, {}, "another host"),
        ({}, {"jwks_uri": "http://moodle.example/keys"}, {}, "must be a valid URL that begins with https"),
        ({}, {"token_endpoint": None}, {}, "$.token_endpoint"),
        ({}, {}, {"client_id": "anaume"}, "registered already"),
    ],
)
def test_a_failed_registration_names_its_cause_and_keeps_the_link(
    open_invitation, lms, query, openid, client, expected_error
):
    lms.openid_changes = openid
    lms.client_changes = client
    response = open_invitation(**query)
    assert (response.status_code, expected_error in response.text) == (400, True)
    lms.reset()
    assert open_invitation().status_code == 200


def test_canvas_has_several_hosts_and_may_name_no_deployment(open_invitation, lms, database):
    school = {"https://canvas.instructure.com/lti/account_domain": "school.instructure.com"}
    lms.openid_changes = {
        "issuer": CANVAS,
        "authorization_endpoint": "https://sso.canvaslms.com/api/lti/authorize_redirect",
        "https://purl.imsglobal.org/spec/lti-platform-configuration": school,
    }
    lms.client_changes = {TOOL: {}}
    response = open_invitation({"Referer": "https://canvas.school.example/"})
    assert "https://canvas.school.example" in response.headers["Content-Security-Policy"]
    placements = {
        placement for message in lms.registration_requests[0][TOOL]["messages"] for placement in message["placements"]
    }
    assert placements == {"course_navigation", "assignment_selection", "link_selection", "migration_selection"}
    platform = list_platforms(database)[-1]
    assert is_platform_url(platform, "https://school.instructure.com:443/api/lti/courses/1/line_items/2")
    for foreign_url in (
        "http://school.instructure.com/",
        "https://instructure.com.example/",
        "https://school.instructure.com@example.com/",
        "https://example.com\\.instructure.com/",
        "https://example.com/.instructure.com",
    ):
        assert not is_platform_url(platform, foreign_url)


def test_a_self_hosted_canvas_gets_its_parameters_and_a_large_picker(open_invitation, lms, database):
    lms.openid_changes = {
        "https://purl.imsglobal.org/spec/lti-platform-configuration": {"product_family_code": "canvas"}
    }
    open_invitation()
    assert list_platforms(database)[-1].is_canvas
    tool = lms.registration_requests[0][TOOL]
    assert "$Canvas.course.sectionRestricted" in tool["custom_parameters"].values()
    assert tool["messages"][1][f"{CANVAS}/lti/launch_height"] == 700


def test_a_self_hosted_canvas_with_the_default_issuer_is_told_to_change_it(open_invitation, monkeypatch):
    def refuse_request(*_):
        raise LmsError("The LMS answered with status 401.", 401)

    monkeypatch.setattr("lti_app.lti.registration.send_request", refuse_request)
    assert "lti_iss" in open_invitation(openid_configuration=f"{CANVAS}/api/lti/security/openid-configuration").text


@pytest.mark.parametrize("method", ["link", "command"])
def test_token_requests_use_the_registered_audience(open_invitation, create_browser, lms, database, settings, method):
    if method == "link":
        lms.openid_changes = {"authorization_server": AUDIENCE}
        lms.client_changes = {"client_id": "brightspace"}
        open_invitation()
    else:
        options = [f"--{name.replace('_', '-')}={value}" for name, value in lms.get_registration("brightspace").items()]
        run_anaume("platform", "add", *options, "--any-deployment", "--token-audience", AUDIENCE, home=settings.home)
        assert run_anaume("platform", "add", *options, home=settings.home).returncode == 0  # keeps the audience
    assertions = []

    def record_assertion(path):
        if path == "/token":
            assertions.append(flask.request.form["client_assertion"])
            return "", 400
        return None

    lms.services.request_hook = record_assertion
    with pytest.raises(LmsError):
        read_students(ServiceClient(list_platforms(database)[-1], settings), f"{lms.url}/members/3")
    assert [jwt.decode(token, options={"verify_signature": False})["aud"] for token in assertions] == [AUDIENCE]


def test_a_link_cannot_register_the_client_id_and_audience_of_another_lms(open_invitation, lms, add_platform):
    add_platform(issuer="https://other.example", client_id="42", token_url="https://other.example/token")
    lms.openid_changes = {"authorization_server": "https://other.example/token"}
    lms.client_changes = {"client_id": "42"}
    response = open_invitation()
    assert (response.status_code, "Another LMS has the client id" in response.text) == (400, True)


@pytest.mark.parametrize(
    ("issuer", "auth_url", "expected"),
    [
        (CANVAS, "https://sso.example/auth", "canvas"),
        ("https://canvas.example", "https://canvas.example/api/lti/authorize_redirect", "canvas"),
        ("https://moodle.example", "https://moodle.example/mod/lti/auth.php", "moodle"),
        ("https://other.example", "https://other.example/auth", ""),
    ],
)
def test_the_migration_sets_the_product_family(tmp_path, issuer, auth_url, expected):
    with closing(sqlite3.connect(tmp_path / "anaume.sqlite")) as connection, connection:
        connection.executescript((Path(__file__).parents[1] / "released/database-0002.sql").read_text("utf-8"))
        connection.execute("UPDATE platform SET issuer = ?, auth_url = ?", (issuer, auth_url))
    with open_database(Settings(home=tmp_path))() as database:
        assert {platform.product_family for platform in list_platforms(database)} == {expected}


def test_canvas_json_has_what_a_developer_key_needs(create_browser):
    tool_config = create_browser().client.get("/lti/canvas.json").json
    assert tool_config["oidc_initiation_url"] == "http://localhost/lti/login"
    assert tool_config["custom_fields"]["anaume_course_history"] == "$Context.id.history"
    assert "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly" in tool_config["scopes"]
    placements = {
        entry["placement"]: entry["message_type"] for entry in tool_config["extensions"][0]["settings"]["placements"]
    }
    assert placements.pop("course_navigation") == "LtiResourceLinkRequest"
    assert set(placements.values()) == {"LtiDeepLinkingRequest"}


def test_platforms_are_invited_listed_and_removed_by_command(settings, publish_quiz, create_browser, teacher):
    def run_platform_command(*arguments, stdin=b""):
        return run_anaume(
            "platform", *arguments, home=settings.home, stdin=stdin, ANAUME_DATABASE_URL=settings.database_url or ""
        )

    publish_quiz()
    link = run_platform_command("invite").stdout.decode().strip()
    assert "not into a browser" in create_browser().client.get(link.removeprefix("http://localhost:8000")).text
    assert "client id other-school\n   deployments: 1, 2" in run_platform_command("list").stdout.decode()
    assert run_platform_command("remove", 1, stdin=b"n\n").returncode == 1
    assert teacher.client.get(teacher.home).status_code == 200
    assert run_platform_command("remove", 1, "--yes").returncode == 0
    assert teacher.client.get(teacher.home).status_code == 401
    assert run_platform_command("list").stdout.startswith(b"2: ")
