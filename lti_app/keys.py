"""The server's secrets, generated on first use and stored in its home directory."""

import secrets
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import jwt
from filelock import FileLock
from jwcrypto.jwk import JWK

from generator.storage import replace_atomically
from lti_app.errors import SettingsError
from lti_app.settings import Settings

# LMSs cache a tool's keys, so a new one is published before it signs, and the old one stays published afterwards.
ANNOUNCEMENT_PERIOD = 3600  # seconds
OVERLAP_PERIOD = 7 * 24 * 3600

_KEY_FILE_PREFIX = "lti-key"  # followed by the activation time (Unix), except for the first key


def get_session_secret(settings: Settings) -> str:
    return _load_or_create_secret(settings, "session.key", secrets.token_hex)


def sign_claims(settings: Settings, claims: dict[str, Any]) -> str:
    """Return `claims` as a JWT signed with the active key. An LMS verifies it against `get_public_keys`."""
    pems = _load_signing_keys(settings)
    now = int(time.time())
    active_time = max((activation_time for activation_time in pems if activation_time <= now), default=min(pems))
    key = _parse_key(pems[active_time])
    time_claims = {"iat": now - 60, "exp": now + 240}  # Moodle rejects an `iat` in the future
    return jwt.encode(claims | time_claims, jwt.Key.load(key.get_op_key("sign"), "RS256"), headers={"kid": key["kid"]})


def get_public_keys(settings: Settings) -> list[dict[str, str]]:
    newest_first = reversed(_load_signing_keys(settings).values())
    return [_parse_key(pem).export_public(as_dict=True) | {"alg": "RS256", "use": "sig"} for pem in newest_first]


def rotate_key(settings: Settings, *, immediately: bool) -> None:
    """Create a key that signs after `ANNOUNCEMENT_PERIOD`. With `immediately`, it replaces all other keys now."""
    _load_signing_keys(settings)
    previous_files = _find_key_files(settings)
    activation_time = int(time.time()) + (0 if immediately else ANNOUNCEMENT_PERIOD)
    while activation_time in previous_files:
        activation_time += 1
    _load_or_create_secret(settings, f"{_KEY_FILE_PREFIX}.{activation_time}.pem", _generate_key_pem)
    if immediately:
        for path in previous_files.values():
            path.unlink()


def _load_signing_keys(settings: Settings) -> dict[int, str]:
    """Return the PEM keys by activation time. Delete those that were replaced more than `OVERLAP_PERIOD` ago."""
    files = _find_key_files(settings) or {0: settings.home / f"{_KEY_FILE_PREFIX}.pem"}
    overlap_start = time.time() - OVERLAP_PERIOD
    oldest_retained_time = max(
        (activation_time for activation_time in files if activation_time < overlap_start), default=0
    )
    expired_times = [activation_time for activation_time in files if activation_time < oldest_retained_time]
    for activation_time in expired_times:
        files.pop(activation_time).unlink(missing_ok=True)
    return {
        activation_time: _load_or_create_secret(settings, path.name, _generate_key_pem)
        for activation_time, path in sorted(files.items())
    }


def _find_key_files(settings: Settings) -> dict[int, Path]:
    """Return the key files by activation time."""
    files = {}
    for path in settings.home.glob(f"{_KEY_FILE_PREFIX}*.pem"):
        timestamp = path.stem.removeprefix(_KEY_FILE_PREFIX)[1:] or "0"
        if timestamp.isdecimal():
            files[int(timestamp)] = path
    return files


def _generate_key_pem() -> str:
    return str(JWK.generate(kty="RSA", size=2048).export_to_pem(private_key=True, password=None).decode())


@lru_cache(maxsize=8)
def _parse_key(pem: str) -> JWK:
    """Parse `pem`. The result is cached, because the primality checks are too slow to run for each request."""
    try:
        return JWK.from_pem(pem.encode())
    except ValueError:
        raise SettingsError("A signing key is damaged. Run `anaume keys rotate --now`.") from None


def _load_or_create_secret(settings: Settings, file_name: str, generate: Callable[[], str]) -> str:
    path = settings.home / file_name
    with FileLock(settings.create_private_file("keys.lock")):
        if not path.exists() or not path.stat().st_size:
            with replace_atomically(path, private=True) as temp_path:
                temp_path.write_text(generate())
        return path.read_text()
