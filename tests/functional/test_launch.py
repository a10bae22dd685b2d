import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import jwt
import pytest
from lxml import html
from sqlalchemy import update

from lti_app.app import create_app
from lti_app.lti import key_sets
from lti_app.models import OidcLoginState, get_utc_now
from lti_app.settings import Settings
from tests.support.lms import CLAIM, ROLE, STUDENT, TEACHER, Lms

INSTITUTION = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#"
SUB_ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership/"
DEEP_LINKING_SETTINGS = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"


def override_claims(form, lms, changes):
    """Return `form` with a token that has `changes` and is signed by `lms`.

    None removes a claim, and a timedelta is an offset from the current time.
    """
    claims = jwt.decode(form["id_token"], options={"verify_signature": False}) | changes
    for name, value in changes.items():
        if isinstance(value, timedelta):
            claims[name] = int(time.time() + value.total_seconds())
    return form | {"id_token": lms.sign({name: value for name, value in claims.items() if value is not None})}


def test_a_teachers_launch_opens_their_course(teacher):
    assert "日本語 3" in teacher.get_page(teacher.home).text_content()


@pytest.mark.parametrize("role", ["Instructor", "Learner"])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"iat": timedelta(seconds=3)},
        {"aud": ["another", "anaume"]},
        {"email": "a@example.edu"},
        {"given_name": "花子", "family_name": "山田"},
        {"email": "a@example.edu", CLAIM + "context": None},
        {CLAIM + "custom": [], CLAIM + "launch_presentation": {}},
    ],
    ids=str,
)
def test_valid_launch_variants_are_accepted(create_browser, lms, role, changes):
    browser = create_browser()
    response = browser.finish_launch(override_claims(browser.start_launch(roles=[ROLE + role]), lms, changes))
    assert response.status_code == (303 if role == "Instructor" else 200)


@pytest.mark.parametrize(
    ("changes", "expected_error"),
    [
        ({"exp": timedelta(minutes=-5)}, "exp is more than 60 seconds in the past"),
        ({"iat": timedelta(minutes=5)}, "iat or nbf is more than 60 seconds in the future"),
        ({"iat": timedelta(days=-365)}, "seconds old, and the limit is 3,600"),
        ({"exp": None, "iat": None}, 'missing the "exp" claim'),
        ({"exp": None}, 'missing the "exp" claim'),
        ({"iat": None}, 'missing the "iat" claim'),
        ({"iss": "https://elsewhere.example"}, "issuer"),
        ({"aud": "other-school", "azp": "other-school"}, "Audience"),
        ({"aud": ["anaume", "another"], "azp": "another"}, "another tool"),
        ({"nonce": "another"}, "another login"),
        ({"sub": None}, "not signed in to the LMS"),
        ({"sub": ""}, "not signed in to the LMS"),
        ({CLAIM + "deployment_id": "9"}, "deployment id 9"),
        ({CLAIM + "version": "1.1"}, "version"),
        ({CLAIM + "message_type": None}, "message_type"),
        ({CLAIM + "message_type": "LtiSubmissionReviewRequest"}, "message_type"),
        ({CLAIM + "message_type": "LtiDeepLinkingRequest"}, "deep_link_return_url"),
        (
            {
                CLAIM + "message_type": "LtiDeepLinkingRequest",
                DEEP_LINKING_SETTINGS: {
                    "deep_link_return_url": "javascript:alert(1)",
                    "accept_types": ["ltiResourceLink"],
                },
            },
            "deep_link_return_url",
        ),
        ({CLAIM + "version": None}, "version"),
        ({CLAIM + "deployment_id": None}, "deployment_id"),
        ({"nonce": None}, "nonce"),
        ({"iss": None}, 'missing the "iss" claim'),
        ({"aud": None}, 'missing the "aud" claim'),
        ({"aud": ["anaume", "another"], "azp": None}, "another tool"),
        ({CLAIM + "target_link_uri": "https://elsewhere.example/lti/launch"}, "target_link_uri"),
        ({CLAIM + "target_link_uri": "http://localhost/other"}, "target_link_uri"),
        ({CLAIM + "resource_link": {"title": "No id"}}, "resource_link"),
        ({CLAIM + "roles": None}, "roles"),
        ({CLAIM + "roles": TEACHER}, "roles"),
        ({CLAIM + "resource_link": None}, "Resource Link"),
        ({CLAIM + "target_link_uri": None}, "target_link_uri"),
    ],
    ids=str,
)
def test_a_bad_launch_names_its_cause(create_browser, lms, changes, expected_error):
    browser = create_browser()
    response = browser.finish_launch(override_claims(browser.start_launch(), lms, changes))
    assert response.status_code == 400
    assert expected_error in html.fromstring(response.text).find(".//main").text_content()
    assert browser.client.get("/").status_code == 401


def test_a_token_that_the_lms_did_not_sign_is_refused(create_browser):
    browser = create_browser()
    form = browser.start_launch()
    header, _, signature = form["id_token"].split(".")
    with Lms() as other_lms:
        lms_origin = override_claims(form, other_lms, {"sub": "8"})["id_token"]
    for token in (lms_origin, f"{header}.{lms_origin.split('.')[1]}.{signature}", "nonsense"):
        assert "not valid" in browser.finish_launch(browser.start_launch() | {"id_token": token}).text


def test_a_launch_works_once(create_browser):
    browser = create_browser()
    form = browser.start_launch()
    assert browser.finish_launch(form).status_code == 303
    assert "used already" in browser.finish_launch(form).text


def test_a_token_needs_rs256_and_the_id_of_its_key(create_browser, lms):
    browser = create_browser()
    for key, algorithm, header in (
        (lms.private_key, "RS256", {"kid": ""}),
        (lms.private_key, "RS256", {"kid": "wrong"}),
        (lms.private_key, "RS512", {}),
        ("a shared secret that is long enough", "HS256", {}),
        (None, "none", {}),
    ):
        form = browser.start_launch()
        claims = jwt.decode(form["id_token"], options={"verify_signature": False})
        header = {"kid": jwt.get_unverified_header(form["id_token"])["kid"]} | header
        token = jwt.encode(
            claims,
            key and jwt.Key.load(key, algorithm),
            algorithm,
            {name: value for name, value in header.items() if value},
        )
        assert "not valid" in browser.finish_launch(form | {"id_token": token}).text


def test_a_token_is_valid_only_for_its_own_login(create_browser):
    browser = create_browser()
    for login_options, expected_error in (({}, "another login"), ({"client_id": "other-school"}, "Audience")):
        assert (
            expected_error
            in browser.finish_launch(
                browser.start_launch(**login_options) | {"state": browser.start_launch()["state"]}
            ).text
        )


def test_only_one_of_concurrent_posts_of_a_launch_succeeds(create_browser):
    browser = create_browser()
    form = browser.start_launch()
    tabs = [create_browser() for _ in range(6)]
    cookie = browser.client.get_cookie(f"anaume-login-{form['state']}", path="/lti")
    for tab in tabs:
        tab.client.set_cookie(cookie.key, cookie.value)
    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(lambda tab: tab.finish_launch(form).status_code, tabs)) == [303, *[400] * 5]


def test_a_launch_works_only_in_the_browser_that_began_it(create_browser):
    form = create_browser().start_launch()
    other_browser = create_browser()
    other_browser.client.set_cookie(f"anaume-login-{form['state']}", form["state"])
    response = other_browser.client.post(
        "/lti/launch", data=form | {"proof": ""}, headers={"Origin": "http://localhost"}
    )
    assert (response.status_code, "needs a tab of its own" in response.text) == (400, True)
    assert other_browser.client.get("/").status_code == 401


def test_after_a_lost_proof_only_the_next_login_offers_a_new_tab(create_browser, lms):
    browser = create_browser()
    login_url = lms.build_login_url("http://localhost")
    refused = create_browser().finish_launch(browser.start_launch())
    assert (refused.status_code, "Open in a new tab" in refused.text) == (400, False)
    assert create_browser().client.get(login_url.replace("login_hint=7", "login_hint=8")).status_code == 302
    [new_tab_url] = browser.get_page(login_url).xpath("//a[text()='Open in a new tab']/@href")
    assert browser.finish_launch(lms.build_launch_form(browser.client.get(new_tab_url).location)).status_code == 303


def test_without_cookies_a_proof_and_a_session_count_only_from_anaumes_own_page(app, lms):
    client = app.test_client(use_cookies=False)
    own_origin = {"Origin": "http://localhost"}
    lms_origin = {"Origin": lms.url}
    page = html.fromstring(client.get(lms.build_login_url("http://localhost") + "&lti_storage_target=_parent").text)
    handshake = page.get_element_by_id("handshake").attrib
    form = lms.build_launch_form(handshake["data-next-url"])
    assert handshake["data-proof"] not in client.post("/lti/launch", data=form, headers=lms_origin).text
    form["proof"] = handshake["data-proof"]
    assert client.post("/lti/launch", data=form, headers=lms_origin).status_code == 400
    session_form = html.fromstring(client.post("/lti/launch", data=form, headers=own_origin).text).forms[0]
    statuses = [
        client.post(session_form.action, data=dict(session_form.fields), headers=headers).status_code
        for headers in (lms_origin, own_origin)
    ]
    assert statuses == [401, 200]
    assert (
        client.get("/courses/1/", headers={"Anaume-Session": session_form.fields["anaume_session"] + "x"}).status_code
        == 401
    )


def test_the_key_set_is_cached_and_refetched_for_an_unknown_key(create_browser, lms, monkeypatch):
    assert (create_browser().launch().home, create_browser().launch().home, lms.jwks_request_count) == (
        "/courses/1/",
        "/courses/1/",
        1,
    )
    lms.rotate_key()
    assert (create_browser().launch().home, lms.jwks_request_count) == ("/courses/1/", 2)
    lms.rotate_key()
    lms.services.request_hook = lambda _: {"error": "maintenance"}
    browser = create_browser()
    assert "JWKS URL" in browser.finish_launch(browser.start_launch()).text
    lms.services.request_hook = lambda _: None
    monkeypatch.setattr(key_sets, "_REFETCH_DELAY_SECONDS", 0)
    assert create_browser().launch().home == "/courses/1/"


def test_a_login_expires(create_browser, database):
    browser = create_browser()
    form = browser.start_launch()
    database.execute(update(OidcLoginState).values(created_at=get_utc_now() - timedelta(minutes=6)))
    database.commit()
    assert "expired" in browser.finish_launch(form).text


def test_an_unknown_lms_is_told_how_to_register(create_browser, lms):
    response = create_browser().client.get(lms.build_login_url("http://localhost", "unknown"))
    assert response.status_code == 400
    assert "anaume platform add" in response.text


@pytest.mark.parametrize(
    ("roles", "expected_pages"),
    [
        ([TEACHER], ["results", "keys"]),
        (["Instructor"], ["results", "keys"]),
        ([TEACHER, f"{INSTITUTION}Student", f"{ROLE}Mentor"], ["results", "keys"]),
        ([TEACHER, f"{SUB_ROLE}Instructor#TeachingAssistant"], ["results", "keys"]),
        ([f"{SUB_ROLE}Instructor#TeachingAssistant"], ["results", "keys"]),
        ([f"{ROLE}Administrator"], ["results", "keys"]),
        ([f"{ROLE}ContentDeveloper"], ["keys"]),
        ([STUDENT], ["quiz"]),
        (["Learner"], ["quiz"]),
        ([STUDENT, TEACHER], ["quiz"]),
        ([STUDENT, f"{INSTITUTION}Instructor", f"{INSTITUTION}Administrator"], ["quiz"]),
        ([f"{SUB_ROLE}Learner#Instructor"], ["quiz"]),
        ([f"{ROLE}Mentor"], []),
        ([f"{INSTITUTION}Instructor"], []),
        ([f"{INSTITUTION}Administrator", "http://purl.imsglobal.org/vocab/lis/v2/system/person#SysAdmin"], []),
        (["http://example.edu/roles#Instructor"], []),
        ([], []),
    ],
)
def test_the_course_role_determines_access_even_in_a_teachers_browser(teacher, publish_quiz, roles, expected_pages):
    assert teacher.finish_launch(teacher.start_launch(user="8", roles=roles, item=publish_quiz())).status_code < 400
    pages = {"results": "/courses/1/quizzes/1/students", "keys": "/courses/1/banks/1", "quiz": "/sittings/1"}
    accessible_pages = [name for name, url in pages.items() if teacher.client.get(url).status_code == 200]
    assert accessible_pages == expected_pages


def test_the_public_url_sets_the_redirect_uri_and_secure_cookies(tmp_path, session_factory, queue, lms):
    app = create_app(Settings(home=tmp_path, public_url="https://anaume.example"), session_factory, queue)
    response = app.test_client().get(lms.build_login_url("http://localhost"))
    assert parse_qs(urlsplit(response.location).query)["redirect_uri"] == ["https://anaume.example/lti/launch"]
    assert {"Secure", "Partitioned", "SameSite=None"} <= set(response.headers["Set-Cookie"].split("; "))


def test_the_key_set_has_no_private_part(create_browser):
    [key] = create_browser().client.get("/lti/jwks").json["keys"]
    assert set(key) == {"kty", "kid", "n", "e", "alg", "use"}
