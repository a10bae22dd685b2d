"""The second half of a launch: verifying the LMS's signed id token.

pylti1p3 validates the LTI claims. The token itself is verified here, because that library accepts tokens that are
replayed, have no dates or are meant for another client, and rejects a clock that is three seconds ahead.
"""

import hashlib
import re
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qs, urlsplit

import jwt
import msgspec
from pylti1p3.exception import LtiException
from pylti1p3.message_validators.deep_link import DeepLinkMessageValidator
from pylti1p3.message_validators.resource_message import ResourceMessageValidator

from generator.messages import Message, join_sentences
from lti_app.errors import LaunchError, LmsError
from lti_app.lti.canvas import Membership, parse_membership
from lti_app.lti.key_sets import get_public_key
from lti_app.lti.origins import get_product_family
from lti_app.lti.roles import ADMINISTRATOR_ROLE, ASSISTANT_ROLE, TEST_USER_ROLE, Role, parse_role
from lti_app.lti.scores import ENROLLMENT_PARAMETER
from lti_app.models import DeepLinkingSettings, OidcLoginState, Platform
from lti_app.urls import get_origin, is_secure_url, redact_url

CLAIM_PREFIX = "https://purl.imsglobal.org/spec/lti/claim/"
QUIZ_PARAMETER = "anaume_quiz"
HISTORY_PARAMETER = "anaume_course_history"

_CLOCK_LEEWAY_SECONDS = 60
_MAX_TOKEN_AGE_SECONDS = 3600
_MAX_NAME_LENGTH = 200
_MAX_HISTORY_LENGTH = 1000  # Canvas's own limit
_CLAIM_NAMES_BY_FIELD = {
    "link_settings": "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings",
    "grades": "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint",
    "roster": "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice",
    "sub": "sub",
}


class Person(msgspec.Struct, kw_only=True):
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None

    @property
    def full_name(self) -> str:
        """The display name, or "" in an anonymous launch."""
        return _sanitize_text(self.name or f"{self.given_name or ''} {self.family_name or ''}")


class _Entity(msgspec.Struct):
    id: str | int
    title: str | None = None


class _LaunchPresentation(msgspec.Struct):
    locale: str | None = None


class _ToolPlatform(msgspec.Struct):
    product_family_code: str | None = None


class _ServiceClaim(msgspec.Struct):
    lineitem: str | None = None
    context_memberships_url: str | None = None


class _Claims(Person, kw_only=True, rename=lambda name: _CLAIM_NAMES_BY_FIELD.get(name, CLAIM_PREFIX + name)):
    sub: str | int
    deployment_id: str | int
    target_link_uri: str
    roles: list[str]
    resource_link: _Entity | None = None
    context: _Entity | None = None
    tool_platform: _ToolPlatform = msgspec.field(default_factory=_ToolPlatform)
    launch_presentation: _LaunchPresentation | None = None
    custom: dict[str, Any] | list[None] | None = None  # PHP serializes an empty object as a list
    link_settings: DeepLinkingSettings | None = None
    grades: _ServiceClaim | None = None
    roster: _ServiceClaim | None = None


class _DeepLinkValidator(DeepLinkMessageValidator):
    def validate(self, jwt_body: dict[str, Any]) -> bool:
        """Validate the claims without the library's own check, which rejects Canvas's files-only content import."""
        self.run_common_validators(jwt_body)
        if not is_secure_url(jwt_body.get(_CLAIM_NAMES_BY_FIELD["link_settings"], {}).get("deep_link_return_url", "")):
            raise LaunchError(
                Message("The launch's deep_link_return_url is missing or is not an https URL. Tell your LMS's admin.")
            )
        return True


@dataclass(frozen=True, kw_only=True)
class Launch:
    platform: Platform
    product_family: str
    deployment_id: str
    user_id: str  # the `sub` claim
    name: str
    role: Role
    is_assistant: bool
    is_administrator: bool  # anywhere in the institution
    is_test_user: bool
    canvas_membership: Membership | None  # None in any other LMS
    locale: str
    course_id: str
    course_title: str
    earlier_course_ids: tuple[str, ...] | None  # the unverified history, the nearest first; None without the parameter
    link_id: str
    quiz_reference: str  # empty for a link to the workspace
    sitting_id: int | None  # set in the preview of a submission
    line_item_url: str | None
    roster_url: str | None
    link_settings: DeepLinkingSettings | None  # set in a deep linking request

    @property
    def user(self) -> str:
        return build_user_key(self.platform, self.user_id)

    @property
    def has_link_parameters(self) -> bool:
        """Whether the custom parameters may include those of a link, which a teacher can edit.

        A content picker has no link. Canvas sends the context's id as the link's id exactly when there is none.
        """
        is_canvas_navigation = self.product_family == "canvas" and self.course_id == f"course:{self.link_id}"
        return self.link_settings is None and not is_canvas_navigation


def build_user_key(platform: Platform, user_id: str) -> str:
    """Return a key for the user `user_id` of `platform` that is unique across all platforms."""
    return hashlib.sha256(repr((platform.issuer, platform.client_id, user_id)).encode()).hexdigest()[:32]


def read_launch(token: str, login: OidcLoginState, own_origin: str) -> Launch:
    """Return the launch in the id token `token`. Raise `LaunchError` if it is invalid or does not match `login`."""
    claims = _parse_claims(_verify_token(token, login.platform, login.nonce))
    _check_target_uri(claims.target_link_uri, login.parameters.get("target_link_uri"), own_origin)
    # A link outside any course gets a workspace of its own.
    scope_type = "course" if claims.context else "link"
    scope = claims.context or claims.resource_link
    if scope is None:
        raise LaunchError(
            Message(
                "The launch names no course: it has no context or resource_link claim. "
                "Open Anaume from within a course."
            )
        )
    custom = claims.custom if isinstance(claims.custom, dict) else {}
    query = parse_qs(urlsplit(claims.target_link_uri).query)
    query_reference = query.get(QUIZ_PARAMETER, [""])[0]
    enrollment_id = query.get(ENROLLMENT_PARAMETER, [""])[0]
    reported_family = get_product_family(login.platform.issuer, claims.tool_platform.product_family_code)
    product_family = _sanitize_text(reported_family) or login.platform.product_family
    return Launch(
        platform=login.platform,
        product_family=product_family,
        deployment_id=str(claims.deployment_id),
        user_id=str(claims.sub),
        name=claims.full_name,
        role=parse_role(claims.roles),
        is_assistant=ASSISTANT_ROLE in claims.roles,
        is_administrator=ADMINISTRATOR_ROLE in claims.roles,
        is_test_user=TEST_USER_ROLE in claims.roles,
        canvas_membership=parse_membership(custom) if product_family == "canvas" else None,
        locale=(claims.launch_presentation and claims.launch_presentation.locale) or "",
        course_id=f"{scope_type}:{scope.id}",
        course_title=_sanitize_text(scope.title or "") or "Course",
        earlier_course_ids=_parse_history(custom),
        link_id=str(claims.resource_link.id) if claims.resource_link else "",
        quiz_reference=_sanitize_text(str(custom.get(QUIZ_PARAMETER) or query_reference)),
        sitting_id=int(enrollment_id) if re.fullmatch(r"[0-9]{1,9}", enrollment_id) else None,
        line_item_url=claims.grades.lineitem if claims.grades else None,
        roster_url=claims.roster.context_memberships_url if claims.roster else None,
        link_settings=claims.link_settings,
    )


def _parse_history(custom: dict[str, Any]) -> tuple[str, ...] | None:
    if HISTORY_PARAMETER not in custom:
        return None
    context_ids = map(_sanitize_text, str(custom[HISTORY_PARAMETER] or "").split(",")[:_MAX_HISTORY_LENGTH])
    return tuple(f"course:{context_id}" for context_id in context_ids if context_id)


def _verify_token(token: str, platform: Platform, nonce: str) -> dict[str, Any]:
    try:
        key_id = jwt.get_unverified_header(token).get("kid")
        if not key_id:
            raise LaunchError(Message("The LMS's token is not valid: its header has no kid. Tell your LMS's admin."))
        if not (key := get_public_key(platform.jwks_url, key_id)):
            raise LaunchError(
                Message(
                    "The LMS's token is not valid: its kid, “{key_id}”, names none of the LMS's keys. "
                    "Ask your admin to check its JWKS URL.",
                    key_id=_sanitize_text(key_id),
                )
            )
        body = jwt.decode(
            token,
            jwt.Key.load(key.key, "RS256"),
            algorithms=["RS256"],
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=_CLOCK_LEEWAY_SECONDS,
            options={"require": ["exp", "iat", "nonce"], "verify_sub": False},
        )
        if (age_seconds := int(time.time()) - int(body["iat"])) > _MAX_TOKEN_AGE_SECONDS:
            raise LaunchError(
                Message(
                    "The launch is out of date: the token's iat is {age:,} seconds old, and the limit is {limit:,}. "
                    "Try again, then have both servers' clocks checked.",
                    age=age_seconds,
                    limit=_MAX_TOKEN_AGE_SECONDS,
                )
            )
    except LmsError as error:
        advice = Message("Its keys could not be fetched. Ask your admin to check its JWKS URL.")
        raise LaunchError(join_sentences(error.message, advice)) from error
    except jwt.ExpiredSignatureError as error:
        raise LaunchError(
            Message(
                "The launch is out of date: the token's exp is more than {leeway} seconds in the past. "
                "Try again, then have both servers' clocks checked.",
                leeway=_CLOCK_LEEWAY_SECONDS,
            )
        ) from error
    except jwt.ImmatureSignatureError as error:
        raise LaunchError(
            Message(
                "The token's iat or nbf is more than {leeway} seconds in the future. "
                "Try again, then have both servers' clocks checked.",
                leeway=_CLOCK_LEEWAY_SECONDS,
            )
        ) from error
    except (jwt.PyJWTError, TypeError) as error:  # a key that is not RSA raises TypeError
        raise LaunchError(
            Message(
                "The LMS's token is not valid ({detail}). Ask your admin to check the registration.", detail=str(error)
            )
        ) from error
    has_several_audiences = isinstance(body["aud"], list) and len(body["aud"]) > 1
    if body.get("azp", None if has_several_audiences else platform.client_id) != platform.client_id:
        raise LaunchError(
            Message(
                "The LMS's token is meant for another tool: its azp is not the client id {client_id}. "
                "Ask your admin to check the client id.",
                client_id=platform.client_id,
            )
        )
    if body["nonce"] != nonce:
        raise LaunchError(
            Message(
                "The LMS's token belongs to another login: its nonce does not match. "
                "Open Anaume again from your course."
            )
        )
    return body


def _parse_claims(body: dict[str, Any]) -> _Claims:
    validators = (ResourceMessageValidator(), _DeepLinkValidator())
    validator = next((candidate for candidate in validators if candidate.can_validate(body)), None)
    if validator is None:
        raise LaunchError(
            Message(
                "The launch's message_type is “{message_type}”; it must be LtiResourceLinkRequest or "
                "LtiDeepLinkingRequest. Ask your admin to check the tool's placements.",
                message_type=_sanitize_text(str(body.get(f"{CLAIM_PREFIX}message_type") or "")),
            )
        )
    if body.get("sub") in (None, ""):  # an anonymous visitor to a public course
        raise LaunchError(Message("You are not signed in to the LMS. Sign in there, and open Anaume again."))
    body = {name: value for name, value in body.items() if value is not None}
    if not isinstance(validator, _DeepLinkValidator):
        body.pop(_CLAIM_NAMES_BY_FIELD["link_settings"], None)
    try:
        claims = msgspec.convert(body, _Claims)
        validator.validate(body)
    except (msgspec.ValidationError, LtiException) as error:
        raise LaunchError(
            Message("The launch is not valid LTI 1.3 ({detail}). Tell your LMS's admin.", detail=str(error))
        ) from error
    return claims


def _check_target_uri(target_uri: str, login_uri: str | None, own_origin: str) -> None:
    if get_origin(target_uri) != get_origin(own_origin):
        raise LaunchError(
            Message(
                "The launch's target_link_uri, “{target}”, is not under {origin}. "
                "Ask your admin to check the tool's URL in the LMS.",
                target=redact_url(target_uri),
                origin=own_origin,
            )
        )
    if login_uri and login_uri.partition("?")[0] != target_uri.partition("?")[0]:
        raise LaunchError(
            Message(
                "The launch's target_link_uri, “{target}”, differs from that of its login, “{login_target}”. "
                "Ask your admin to check the tool's URL in the LMS.",
                target=redact_url(target_uri),
                login_target=redact_url(login_uri),
            )
        )


def _sanitize_text(text: str) -> str:
    """Return `text` as one line of at most `_MAX_NAME_LENGTH` characters, without control characters or surrogates."""
    return " ".join(re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", text).split())[:_MAX_NAME_LENGTH]
