"""The origins of a registered LMS. Only these may frame Anaume, and service requests go only to these."""

import re
from fnmatch import fnmatchcase

from lti_app.models import Platform
from lti_app.urls import get_origin, is_secure_url

# Canvas's cloud sends one of these issuers, and so does a self-hosted Canvas until its `lti_iss` is set.
_CANVAS_ISSUER_PATTERN = re.compile(r"https://canvas(\.beta|\.test)?\.instructure\.com")
_CANVAS_CLOUD_PATTERN = re.compile(r"https://[a-z.]+\.(canvaslms|instructure)\.com")


def is_shared_canvas_issuer(issuer: str) -> bool:
    return bool(_CANVAS_ISSUER_PATTERN.fullmatch(issuer))


def get_product_family(issuer: str, product_family_code: str | None) -> str:
    """Return the LMS product code in lower case, or "" if neither argument identifies the product."""
    return "canvas" if is_shared_canvas_issuer(issuer) else (product_family_code or "").lower()


def get_platform_origins(platform: Platform) -> list[str]:
    """Return the secure origins in the registration of `platform`, sorted. One may contain a `*` wildcard."""
    urls = [platform.auth_url, platform.token_url, platform.jwks_url, *platform.lms_urls]
    if not is_shared_canvas_issuer(platform.issuer):
        urls.append(platform.issuer)
    origins = {get_origin(url) for url in urls if is_secure_url(url)}
    if _CANVAS_CLOUD_PATTERN.fullmatch(
        get_origin(platform.auth_url)
    ):  # pages and services are on the school's subdomain
        origins.add("https://*.instructure.com")
    return sorted(origins)


def is_platform_url(platform: Platform, url: str) -> bool:
    origin = get_origin(url)
    return any(origin == pattern or fnmatchcase(origin, pattern) for pattern in get_platform_origins(platform))
