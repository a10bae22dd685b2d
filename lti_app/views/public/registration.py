"""The endpoints that an LMS calls without a user: registration, the tool's configuration and its public keys."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from generator.messages import Message
from lti_app import keys
from lti_app.errors import RegistrationError
from lti_app.lti import tool_config
from lti_app.lti.registration import Registration, register_tool
from lti_app.services.platforms import registration
from lti_app.web import security_headers
from lti_app.web.context import get_app_services, get_db_session, get_own_origin

blueprint = Blueprint("registration", __name__, url_prefix="/lti")


@blueprint.get("/register")
def register_platform() -> str:
    def request_registration() -> Registration:
        if not (url := request.args.get("openid_configuration")):
            raise RegistrationError(
                Message(
                    "The request has no openid_configuration. "
                    "Paste this link into your LMS's form for dynamic registration, not into a browser."
                )
            )
        return register_tool(url, request.args.get("registration_token", ""), get_own_origin(), request.referrer or "")

    platform = registration.accept_invitation(
        get_db_session(), request.args.get("invitation", ""), request_registration
    )
    security_headers.allow_platform_frame(platform)
    return render_template("public/registered.html")


@blueprint.get("/canvas.json")
def get_canvas_config() -> ResponseReturnValue:
    return tool_config.build_canvas_config(get_own_origin())


@blueprint.get("/jwks")
def get_jwks() -> ResponseReturnValue:
    return {"keys": keys.get_public_keys(get_app_services().settings)}
