"""Requests to an LMS's services. pylti1p3's connector has no timeout, and shares tokens between client ids."""

import secrets
import time
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

import msgspec

from generator.messages import Message, join_sentences
from lti_app import keys
from lti_app.errors import ForeignUrlError, LmsError
from lti_app.lti.http_client import HttpResponse, send_request
from lti_app.lti.origins import is_platform_url
from lti_app.models import Platform
from lti_app.settings import Settings
from lti_app.urls import get_origin

_TOKEN_EXPIRY_MARGIN = 60  # a cached token is discarded this many seconds before it expires

_tokens: dict[tuple[str, ...], tuple[str, float]] = {}  # access token and monotonic expiry time


class _TokenResponse(msgspec.Struct):
    access_token: str
    expires_in: float = 0


@dataclass(frozen=True)
class ServiceClient:
    platform: Platform
    settings: Settings

    def call(self, scope: str, method: str, url: str, headers: dict[str, str], **request_options: Any) -> HttpResponse:
        """Send a request with an access token for `scope`. Retry once with a new token if a cached one is rejected."""
        if not get_origin(url):
            raise ForeignUrlError(
                Message("The LMS named a service URL that is not a valid HTTP or HTTPS URL. Tell your LMS's admin.")
            )
        if not is_platform_url(self.platform, url):
            raise ForeignUrlError(
                Message(
                    "The LMS named {origin}, which is not in its registration. "
                    "Ask your admin to add it with `anaume platform add --lms-url`.",
                    origin=get_origin(url),
                )
            )
        cache_key = self.platform.issuer, self.platform.client_id, self.platform.token_url, scope
        token, expires_at = _tokens.get(cache_key, ("", 0.0))
        is_new_token = time.monotonic() >= expires_at
        if is_new_token:
            token_response = self._request_token(scope)
            token = token_response.access_token
            _tokens[cache_key] = (token, time.monotonic() + token_response.expires_in - _TOKEN_EXPIRY_MARGIN)
        try:
            return send_request(method, url, headers | {"Authorization": f"Bearer {token}"}, **request_options)
        except LmsError as error:
            if error.lms_status != HTTPStatus.UNAUTHORIZED or is_new_token:
                raise
        _tokens.pop(cache_key, None)  # the LMS has revoked the token
        return self.call(scope, method, url, headers, **request_options)

    def _request_token(self, scope: str) -> _TokenResponse:
        client_id = self.platform.client_id
        url = self.platform.token_url
        claims = {
            "iss": client_id,
            "sub": client_id,
            "aud": self.platform.token_audience or url,
            "jti": secrets.token_hex(16),
        }
        assertion = keys.sign_claims(self.settings, claims)
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": assertion,
            "scope": scope,
        }
        try:
            return send_request("POST", url, data=form).as_json(_TokenResponse)
        except LmsError as error:
            if error.lms_status is None or error.lms_status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                raise
            advice = Message(
                "It gave Anaume no access. "
                "Ask your admin whether the tool may use its services, and whether the LMS reaches Anaume's keys."
            )
            # `lms_status` is omitted: callers would take it for the status of the service request.
            raise LmsError(join_sentences(error.message, advice), detail=error.detail) from error
