"""A cache of the LMSs' public keys. A key set is fetched again when it is stale or lacks a requested key id."""

import math
import threading
import time
from dataclasses import dataclass, field
from typing import Any

import jwt

from generator.messages import Message
from lti_app.errors import LmsError
from lti_app.lti.http_client import send_request
from lti_app.urls import redact_url

_CACHE_TTL = 600  # seconds
_REFETCH_DELAY_SECONDS = 10  # after a fetch without the key, so that forged tokens cannot flood the LMS


@dataclass
class _KeySet:
    keys: dict[str | None, jwt.PyJWK] = field(default_factory=dict)
    fetched_at: float = -math.inf
    missed_at: float = -math.inf
    fetch_error: LmsError | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)  # concurrent launches cause only one fetch


_key_sets: dict[str, _KeySet] = {}


def get_public_key(url: str, key_id: str) -> jwt.PyJWK | None:
    """Return key `key_id` of the JWKS at `url`, or None. Raise `LmsError` if it is not cached and the fetch fails."""
    key_set = _key_sets.setdefault(url, _KeySet())
    with key_set.lock:
        is_stale = time.monotonic() > key_set.fetched_at + _CACHE_TTL
        can_fetch = time.monotonic() > key_set.missed_at + _REFETCH_DELAY_SECONDS
        if can_fetch and (is_stale or key_id not in key_set.keys):
            try:
                key_set.keys = _fetch_keys(url)
                key_set.fetched_at = time.monotonic()
                key_set.fetch_error = None
            except LmsError as error:  # the cached keys stay in use
                key_set.fetch_error = error
            if key_set.fetch_error or key_id not in key_set.keys:
                key_set.missed_at = time.monotonic()
        if key_set.fetch_error and key_id not in key_set.keys:
            raise LmsError(key_set.fetch_error.message)
        return key_set.keys.get(key_id)


def _fetch_keys(url: str) -> dict[str | None, jwt.PyJWK]:
    jwks = send_request("GET", url).as_json(dict[str, Any])
    try:
        return {key.key_id: key for key in jwt.PyJWKSet.from_dict(jwks).keys}
    except jwt.PyJWTError as error:
        raise LmsError(
            Message("The LMS's response from {url} is not a JSON Web Key Set with a usable key.", url=redact_url(url))
        ) from error
