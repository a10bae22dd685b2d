"""The first half of a launch: the OpenID Connect login that an LMS initiates, and its stored state."""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from urllib.parse import urlencode

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from generator.messages import Message, join_sentences
from lti_app.errors import LaunchError, UnknownPlatformError
from lti_app.models import OidcLoginState, Platform, get_utc_now

LOGIN_TTL = timedelta(minutes=5)

_HINT_PARAMETERS = ("login_hint", "lti_message_hint")
_STORED_PARAMETERS = ("iss", "client_id", "target_link_uri", "lti_storage_target", *_HINT_PARAMETERS)
_MAX_PARAMETER_LENGTH = 8000
_EXPIRED_LOGIN_MESSAGE = Message(
    "This launch has expired or was used already; a login lasts {minutes} minutes. Open Anaume again from your course.",
    minutes=LOGIN_TTL // timedelta(minutes=1),
)


def start_login(database: Session, parameters: Mapping[str, str]) -> OidcLoginState:
    stored_parameters = {name: parameters[name] for name in _STORED_PARAMETERS if name in parameters}
    _validate_parameters(stored_parameters)
    login = OidcLoginState(
        state=secrets.token_hex(16),
        nonce=secrets.token_hex(16),
        proof=secrets.token_hex(16),
        parameters=stored_parameters,
        platform=_find_platform(database, stored_parameters["iss"], stored_parameters.get("client_id")),
    )
    database.add(login)
    database.commit()
    return login


def build_authentication_url(login: OidcLoginState, launch_url: str) -> str:
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": login.platform.client_id,
        "redirect_uri": launch_url,
        "state": login.state,
        "nonce": login.nonce,
        **{name: login.parameters[name] for name in _HINT_PARAMETERS if name in login.parameters},
    }
    return login.platform.auth_url + ("&" if "?" in login.platform.auth_url else "?") + urlencode(query)


def find_login(database: Session, state: str) -> OidcLoginState:
    login = database.get(OidcLoginState, state) if state.isalnum() else None
    if login is None or login.created_at < get_utc_now() - LOGIN_TTL:
        raise LaunchError(_EXPIRED_LOGIN_MESSAGE)
    return login


def consume_login_state(database: Session, login: OidcLoginState) -> None:
    """Delete `login` atomically. Raise `LaunchError` if a concurrent request has already consumed it."""
    deleted_state = database.scalar(delete(OidcLoginState).filter_by(state=login.state).returning(OidcLoginState.state))
    database.commit()
    if deleted_state is None:
        raise LaunchError(_EXPIRED_LOGIN_MESSAGE)


def record_failed_proof(database: Session, login: OidcLoginState) -> None:
    login.has_failed_proof = True
    database.commit()


def has_recent_failed_proof(database: Session, login: OidcLoginState) -> bool:
    """Return whether a login of the same user arrived without its proof within `LOGIN_TTL`."""
    query = select(OidcLoginState.parameters).filter_by(platform_id=login.platform_id, has_failed_proof=True)
    failed_parameters = database.scalars(query.where(OidcLoginState.created_at >= get_utc_now() - LOGIN_TTL))
    return any(parameters["login_hint"] == login.parameters["login_hint"] for parameters in failed_parameters)


def _validate_parameters(parameters: Mapping[str, str]) -> None:
    for name in ("iss", "login_hint"):
        if not parameters.get(name):
            raise LaunchError(
                Message("The login request has no {name}. Open Anaume from its link in your course.", name=name)
            )
    for name, value in parameters.items():
        if len(value) > _MAX_PARAMETER_LENGTH:
            raise LaunchError(
                Message(
                    "The login request's {name} has {length:,} characters; the limit is {limit:,}. "
                    "Tell your LMS's admin.",
                    name=name,
                    length=len(value),
                    limit=_MAX_PARAMETER_LENGTH,
                )
            )
        if "\0" in value:
            raise LaunchError(
                Message("The login request's {name} contains a NUL character. Tell your LMS's admin.", name=name)
            )


def _find_platform(database: Session, issuer: str, client_id: str | None) -> Platform:
    platforms = database.scalars(select(Platform).where(Platform.issuer == issuer))
    matches = [platform for platform in platforms if not client_id or platform.client_id == client_id]
    if not matches:
        if client_id:
            cause = Message(
                "This LMS is not registered (issuer {issuer}, client id {client_id}).",
                issuer=issuer,
                client_id=client_id,
            )
        else:
            cause = Message("This LMS is not registered (issuer {issuer}, no client id).", issuer=issuer)
        advice = Message("Ask your admin to run `anaume platform invite` or `anaume platform add`.")
        raise UnknownPlatformError(join_sentences(cause, advice))
    if len(matches) > 1:
        raise LaunchError(
            Message(
                "{issuer} is registered more than once, and the request has no client_id. Tell your LMS's admin.",
                issuer=issuer,
            )
        )
    return matches[0]
