"""Parsing and classifying URLs that come from an LMS or from the settings."""

import re
from urllib.parse import urlsplit

_ORIGIN_PATTERN = re.compile(r"(?i)(https?://(?:[a-z0-9._-]+|\[::1]))(?::(\d{1,5}))?(?=[/?#]|\Z)")
_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
_MAX_REDACTED_PATH_LENGTH = 200


def get_origin(url: str) -> str:
    """Return the normalized origin of `url`, or "" unless it is an HTTP(S) URL with a plain host and port.

    The strict syntax ensures that no other parser finds a different host in it, and that it is safe in a header.
    """
    if not (match := _ORIGIN_PATTERN.match(url)):
        return ""
    scheme_and_host = match[1].lower()
    port = match[2]
    default_port = "443" if scheme_and_host.startswith("https") else "80"
    return scheme_and_host if port in (None, default_port) else f"{scheme_and_host}:{port}"


def redact_url(url: str) -> str:
    """Return the origin and path of `url` for an error message. Its parameters may hold a token or a user id."""
    if not (match := _ORIGIN_PATTERN.match(url)):
        return ""
    path = re.split("[?#;]", url[match.end() :])[0]
    return get_origin(url) + path[:_MAX_REDACTED_PATH_LENGTH]


def is_loopback(url: str) -> bool:
    return urlsplit(get_origin(url)).hostname in _LOOPBACK_HOSTS


def is_secure_url(url: str) -> bool:
    """Return whether `url` uses HTTPS or has a loopback host."""
    return get_origin(url).startswith("https:") or is_loopback(url)
