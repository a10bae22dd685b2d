"""Dynamic registration: reading an LMS's OpenID configuration, and posting Anaume's tool configuration to it."""

from typing import Any

import msgspec

from generator.messages import Message, join_sentences
from lti_app.errors import LmsError, RegistrationError
from lti_app.lti.http_client import send_request
from lti_app.lti.origins import get_product_family, is_shared_canvas_issuer
from lti_app.lti.tool_config import TOOL_CONFIGURATION_CLAIM, build_registration_config
from lti_app.urls import get_origin, is_loopback, is_secure_url, redact_url


class Registration(msgspec.Struct, kw_only=True):
    issuer: str
    client_id: str
    auth_url: str
    token_url: str
    jwks_url: str
    deployment_ids: tuple[str, ...] = ()
    lms_urls: tuple[str, ...] = ()
    any_deployment: bool | None = None  # None keeps the stored value
    token_audience: str | None = None  # None keeps the stored value; empty means `token_url`
    product_family: str = ""


class _OpenIdConfiguration(msgspec.Struct):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str
    authorization_server: str | None = None
    platform: dict[str, Any] = msgspec.field(
        default_factory=dict, name="https://purl.imsglobal.org/spec/lti-platform-configuration"
    )


class _ClientRegistration(msgspec.Struct):
    client_id: str | int
    deployment_id: str | int | None = None
    tool: dict[str, Any] = msgspec.field(default_factory=dict, name=TOOL_CONFIGURATION_CLAIM)


def register_tool(configuration_url: str, token: str, own_origin: str, admin_page_url: str) -> Registration:
    """Register Anaume with the LMS at `configuration_url`, and return the values to store.

    `admin_page_url` is the LMS page that frames the registration. It may be on the school's own domain.
    """
    _check_url("openid_configuration", configuration_url, configuration_url)
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    try:
        configuration = send_request("GET", configuration_url, headers).as_json(_OpenIdConfiguration)
        _validate_configuration(configuration, configuration_url)
        product_family = get_product_family(
            configuration.issuer, str(configuration.platform.get("product_family_code") or "")
        )
        tool_config = build_registration_config(own_origin, is_canvas=product_family == "canvas")
        client = send_request("POST", configuration.registration_endpoint, headers, json=tool_config).as_json(
            _ClientRegistration
        )
    except LmsError as error:
        sentences = [error.message, Message("Paste the link into the LMS again.")]
        if is_shared_canvas_issuer(get_origin(configuration_url)):
            sentences.append(
                Message("A self-hosted Canvas must first set lti_iss in config/security.yml to its own URL.")
            )
        raise RegistrationError(join_sentences(*sentences, error.detail)) from error
    account_domain = configuration.platform.get("https://canvas.instructure.com/lti/account_domain")
    site_urls = [
        configuration_url,
        configuration.registration_endpoint,
        admin_page_url,
        f"https://{account_domain}" if account_domain else "",
    ]
    deployment_id = client.tool.get("deployment_id") or client.deployment_id
    return Registration(
        issuer=configuration.issuer,
        client_id=str(client.client_id),
        auth_url=configuration.authorization_endpoint,
        token_url=configuration.token_endpoint,
        token_audience=configuration.authorization_server,
        jwks_url=configuration.jwks_uri,
        deployment_ids=(str(deployment_id),) if deployment_id else (),
        lms_urls=tuple(get_origin(url) for url in site_urls if _is_allowed_url(configuration_url, url)),
        any_deployment=True,  # the client id belongs to one school, and Canvas may have no deployment yet
        product_family=product_family,
    )


def _validate_configuration(configuration: _OpenIdConfiguration, configuration_url: str) -> None:
    # Canvas's issuer is the same for all schools, and is none of their hosts.
    if not is_shared_canvas_issuer(configuration.issuer) and get_origin(configuration.issuer) != get_origin(
        configuration_url
    ):
        raise RegistrationError(
            Message(
                "The LMS's issuer is {issuer}, but its configuration is on another host, {origin}. "
                "Register it with `anaume platform add`.",
                issuer=configuration.issuer,
                origin=get_origin(configuration_url),
            )
        )
    for name in ("authorization_endpoint", "token_endpoint", "jwks_uri", "registration_endpoint"):
        _check_url(name, getattr(configuration, name), configuration_url)


def _check_url(name: str, url: str, configuration_url: str) -> None:
    if not is_secure_url(url):
        raise RegistrationError(
            Message(
                "The LMS's {name}, “{url}”, must be a valid URL that begins with https.", name=name, url=redact_url(url)
            )
        )
    if not _is_allowed_url(configuration_url, url):
        raise RegistrationError(
            Message(
                "The LMS's {name}, “{url}”, is a loopback address. Set the LMS's public https URL there.",
                name=name,
                url=redact_url(url),
            )
        )


def _is_allowed_url(configuration_url: str, url: str) -> bool:
    """Return whether `url` is secure. A loopback `url` is allowed only if `configuration_url` is loopback too."""
    return is_secure_url(url) and (is_loopback(configuration_url) or not is_loopback(url))
