"""Anaume's tool configuration, in the format of dynamic registration and in Canvas's JSON format."""

from typing import Any
from urllib.parse import urlsplit

from lti_app.lti import roster, scores
from lti_app.lti.canvas import MEMBERSHIP_PARAMETERS
from lti_app.lti.launch import HISTORY_PARAMETER

TOOL_CONFIGURATION_CLAIM = "https://purl.imsglobal.org/spec/lti-tool-configuration"

_CUSTOM_PARAMETERS = {HISTORY_PARAMETER: "$Context.id.history"}
_CANVAS_PARAMETERS = _CUSTOM_PARAMETERS | MEMBERSHIP_PARAMETERS
_PICKER_WIDTH = 900
_PICKER_HEIGHT = 700
_TOOL_NAME = "Anaume"
_TOOL_DESCRIPTION = "JLPT-style quizzes from your own Japanese sentences"
_SCOPES = [scores.SCOPE, scores.RESULT_SCOPE, roster.SCOPE]
_CANVAS_PREFIX = "https://canvas.instructure.com/lti/"
_RESOURCE_LINK_REQUEST = "LtiResourceLinkRequest"
_DEEP_LINKING_REQUEST = "LtiDeepLinkingRequest"
_PICKER_PLACEMENTS = ("assignment_selection", "link_selection", "migration_selection")


def build_registration_config(origin: str, *, is_canvas: bool) -> dict[str, Any]:
    launch_url = f"{origin}/lti/launch"
    picker = {"type": _DEEP_LINKING_REQUEST, "target_link_uri": launch_url, "label": _TOOL_NAME}
    tool = {
        "domain": urlsplit(origin).netloc,  # Moodle requires the port
        "target_link_uri": launch_url,
        "description": _TOOL_DESCRIPTION,
        "claims": ["iss", "sub", "name", "given_name", "family_name"],
        "custom_parameters": _CANVAS_PARAMETERS if is_canvas else _CUSTOM_PARAMETERS,
        "messages": [picker],
    }
    if is_canvas:
        navigation = {
            "type": _RESOURCE_LINK_REQUEST,
            "placements": ["course_navigation"],
            f"{_CANVAS_PREFIX}visibility": "admins",
        }
        tool[f"{_CANVAS_PREFIX}privacy_level"] = "name_only"
        size = {f"{_CANVAS_PREFIX}launch_width": _PICKER_WIDTH, f"{_CANVAS_PREFIX}launch_height": _PICKER_HEIGHT}
        tool["messages"] = [picker | navigation, picker | size | {"placements": _PICKER_PLACEMENTS}]
    return {
        "application_type": "web",
        "client_name": _TOOL_NAME,
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": f"{origin}/lti/login",
        "redirect_uris": [launch_url],
        "jwks_uri": f"{origin}/lti/jwks",
        "logo_uri": f"{origin}/static/icon.svg",
        "scope": " ".join(_SCOPES),
        TOOL_CONFIGURATION_CLAIM: tool,
    }


def build_canvas_config(origin: str) -> dict[str, Any]:
    launch_url = f"{origin}/lti/launch"
    placement = {"text": _TOOL_NAME, "target_link_uri": launch_url}
    picker = placement | {
        "message_type": _DEEP_LINKING_REQUEST,
        "selection_width": _PICKER_WIDTH,
        "selection_height": _PICKER_HEIGHT,
    }
    placements = [
        placement | {"placement": "course_navigation", "message_type": _RESOURCE_LINK_REQUEST, "visibility": "admins"},
        *(picker | {"placement": name} for name in _PICKER_PLACEMENTS),
    ]
    return {
        "title": _TOOL_NAME,
        "description": _TOOL_DESCRIPTION,
        "oidc_initiation_url": f"{origin}/lti/login",
        "target_link_uri": launch_url,
        "public_jwk_url": f"{origin}/lti/jwks",
        "scopes": _SCOPES,
        "custom_fields": _CANVAS_PARAMETERS,
        "extensions": [
            {
                "platform": "canvas.instructure.com",
                "domain": urlsplit(origin).netloc,
                "privacy_level": "name_only",
                "settings": {"text": _TOOL_NAME, "placements": placements},
            }
        ],
    }
