"""A mock LMS on the loopback interface. lti1p3platform builds, signs and validates its messages."""

import logging
import threading
import uuid
from urllib.parse import parse_qsl, urlsplit

import flask
import requests
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from werkzeug.serving import make_server

from tests.support.lms_services import Services

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
TEACHER, STUDENT = f"{ROLE}Instructor", f"{ROLE}Learner"

_LAUNCH_FORM = """<body onload="document.forms[0].submit()"><form method="post" action="{{ launch_url }}">
<input type="hidden" name="id_token" value="{{ id_token }}">
<input type="hidden" name="state" value="{{ state }}">
</form>"""
# As Canvas's documentation describes it: a sibling frame that stores values for each origin.
_STORAGE = """<script>const values = {};
addEventListener("message", ({data, source, origin}) => {
  const key = origin + data.key;
  if (data.subject === "lti.put_data") values[key] = data.value;
  source.postMessage({...data, subject: data.subject + ".response", value: values[key]}, origin);
});</script>"""
_COURSE_PAGE = """<iframe id="tool" width="900" height="600"></iframe>
<iframe name="post_message_forwarding" src="/storage" hidden></iframe>
<script>addEventListener("message", ({data}) => document.title = data.subject)</script>"""


class _Configuration(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self):
        return self._registration


class _Registration(Registration):
    def get_kid(self):
        """Derive the key id from the public key, so that the private key is not parsed for each launch."""
        return self.get_jwks()[0]["kid"]


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self):
        self._lti_message_hint = uuid.uuid4().hex

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def get_preflight_response(self):
        return self._request

    def render_launch_form(self, launch_data):
        return launch_data


class Lms:
    def __init__(self, host="localhost"):
        self.rotate_key()
        app = flask.Flask(__name__)
        for path, view in {
            "jwks": self._get_jwks,
            "auth": self._handle_authentication,
            "frame": lambda: _COURSE_PAGE,
            "storage": lambda: _STORAGE,
            "return": self._handle_deep_link_return,
            "openid": self._get_openid_configuration,
            "register": self._register_tool,
        }.items():
            app.route(f"/{path}", endpoint=path, methods=["GET", "POST"])(view)
        self.services = Services(app, self)
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://{host}:{self._server.port}"
        self.reset()

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def reset(self):
        self.browser_launch_options = {}  # the arguments of `build_launch_form` for launches from a real browser
        self.content_items = []  # the content items that deep linking has returned
        self.registration_requests = []  # the bodies of dynamic registration requests
        self.jwks_request_count = 0
        self.openid_changes = {}  # overrides in the OpenID configuration
        self.client_changes = {}  # overrides in the registration response
        self.tool_parameters = {"anaume_course_history": "$Context.id.history"}  # in the LMS's settings of the tool
        self.requested_hints = []  # the message hints of a browser's authentication requests
        self.get_tool_keys = None  # a function that returns the tool's key set
        self.services.reset()

    def rotate_key(self):
        key = JWK.generate(kty="RSA", size=2048)
        self.private_key = key.get_op_key("sign")
        self._public_key = key.export_to_pem().decode()

    def register_tool_url(self, tool_url):
        self.get_tool_keys = lambda: requests.get(f"{tool_url}/lti/jwks", timeout=10).json()

    def get_registration(self, client_id="anaume"):
        urls = {f"{name}_url": f"{self.url}/{name}" for name in ("auth", "token", "jwks")}
        return {"issuer": self.url, "client_id": client_id, **urls}

    def build_registration_query(self):
        return {"openid_configuration": f"{self.url}/openid?school=1", "registration_token": "once"}

    def build_login_url(self, tool_url, client_id="anaume"):
        login = _Login(None, self.build_configuration(tool_url, client_id))
        login.set_lti_message_hint()
        return login.initiate_login("7")

    def build_launch_form(
        self, auth_url, user="7", roles=(TEACHER,), course="3", deployment="1", locale=None, *,
        name=None, item=None, link="link-1", history="", accept_type=None, graded=True, variables=None,
    ):  # fmt: skip
        """Return the form that the LMS posts after the tool has redirected the browser to `auth_url`.

        `item` is a content item, and `accept_type` the item type of a deep linking request. `variables` has the
        values of the LMS's substitution variables. With `link` equal to `course`, it is Canvas's course navigation.
        """
        request = dict(parse_qsl(urlsplit(auth_url).query))
        tool_url = request["redirect_uri"].removesuffix("/lti/launch")
        launch = _Launch(request, self.build_configuration(tool_url, request["client_id"], deployment))
        launch.set_user_data(user, list(roles), full_name=name)
        launch.set_launch_context_claim(course, context_title=f"日本語 {course}")
        launch.set_extra_claims({f"{CLAIM}launch_presentation": {"locale": locale}} if locale else {})
        product_family = "canvas" if self.services.is_canvas else "moodle"
        launch.set_extra_claims({f"{CLAIM}tool_platform": {"product_family_code": product_family}})
        variables = {"$Context.id.history": history} | (variables or {})
        launch.set_custom_parameters_claim(self._expand_parameters(item or {}, variables))
        if accept_type:
            launch.set_dl(f"{self.url}/return?course={course}", extra_data="opaque")
            next(iter(launch._deep_linking_launch_data.values()))["accept_types"] = [accept_type]
            return launch.lti_launch()
        launch.set_resource_link_claim(link)
        launch.set_nrps(f"{self.url}/members/{course}")
        if item:
            launch.set_launch_url(item["url"])
        if item and graded and "lineItem" in item:
            launch.set_ags(f"{self.url}/columns", f"{self.url}/columns/{course}/{link}?type_id=1")
        return launch.lti_launch()

    def decode_content_items(self, token):
        return self.create_validating_platform().validate_deeplinking_resp({"JWT": token})

    def sign(self, claims):
        return self.build_configuration().get_registration().platform_encode_and_sign(claims)

    def create_validating_platform(self, client_id="anaume"):
        configuration = self.build_configuration(client_id=client_id)
        configuration.get_registration().set_tool_key_set(self.get_tool_keys())
        configuration._accepted_deeplinking_types = {"ltiResourceLink", "file"}
        return configuration

    def build_configuration(self, tool_url="", client_id="anaume", deployment="1"):
        registration = (
            _Registration()
            .set_iss(self.url)
            .set_client_id(client_id)
            .set_deployment_id(deployment)
            .set_oidc_login_url(f"{tool_url}/lti/login")
            .set_launch_url(f"{tool_url}/lti/launch")
            .set_deeplink_launch_url(f"{tool_url}/lti/launch")
            .set_platform_public_key(self._public_key)
            .set_platform_private_key(self.private_key)
        )
        return _Configuration(registration=registration)

    def _expand_parameters(self, item, variables):
        """A link's custom parameter takes precedence in Canvas, and the tool's in Moodle."""
        if self.services.is_canvas:
            parameters = self.tool_parameters | item.get("custom", {})
        else:
            parameters = item.get("custom", {}) | self.tool_parameters
        return {name: variables.get(value, value) for name, value in parameters.items()}

    def _get_jwks(self):
        self.jwks_request_count += 1
        return self.build_configuration().get_jwks()

    def _handle_authentication(self):
        self.requested_hints.append(flask.request.args.get("lti_message_hint"))
        return flask.render_template_string(
            _LAUNCH_FORM, **self.build_launch_form(flask.request.url, **self.browser_launch_options)
        )

    def _handle_deep_link_return(self):
        self.content_items += self.decode_content_items(flask.request.form["JWT"])
        return "Added to the course"

    def _get_openid_configuration(self):
        names = {"authorization_endpoint": "auth", "token_endpoint": "token", "jwks_uri": "jwks"}
        urls = {key: f"{self.url}/{path}" for key, path in (names | {"registration_endpoint": "register"}).items()}
        return {"issuer": self.url} | urls | self.openid_changes

    def _register_tool(self):
        if flask.request.headers.get("Authorization") != "Bearer once":
            return "missing_registration_token", 401
        self.registration_requests.append(flask.request.json)
        return {"client_id": uuid.uuid4().hex, TOOL: {"deployment_id": "1"}} | self.client_changes
