"""The Content Security Policy and the other security headers of every response."""

from contextlib import suppress

from flask import Response, g

from lti_app.errors import DatabaseError
from lti_app.lti.origins import get_platform_origins
from lti_app.models import Platform
from lti_app.services.platforms.registration import list_platforms
from lti_app.urls import get_origin
from lti_app.web.context import get_db_session, is_htmx


def allow_platform_frame(platform: Platform) -> None:
    """Let `platform` frame the response. For a page that does not belong to a course yet."""
    g.platform = platform


def allow_form_to_lms(url: str = "") -> None:
    """Let the page's forms submit to the LMS's origins and to the origin of `url`."""
    g.form_target = get_origin(url)


def allow_any_frame() -> None:
    """Let any origin frame the response. Only for an error page without controls, whose LMS is unknown."""
    g.is_for_any_frame = True


def add_security_headers(response: Response) -> Response:
    is_page = response.mimetype == "text/html" and response.status_code not in (204, 302, 303)
    lms_origins = []
    if is_page and not is_htmx() and "is_for_any_frame" not in g:
        with suppress(DatabaseError):
            lms_origins = _get_lms_origins()
    form_actions = ["'self'"]
    if "form_target" in g:
        form_actions += [*lms_origins, g.form_target]
    frame_ancestors = ["*"] if g.get("is_for_any_frame") else (lms_origins or ["'none'"])
    response.headers["Content-Security-Policy"] = (
        "default-src 'self'; base-uri 'none'; object-src 'none'; "
        f"form-action {' '.join(form_actions).strip()}; frame-ancestors {' '.join(frame_ancestors)}"
    )
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers.setdefault("Cache-Control", "no-store")  # pages contain answer keys
    return response


def _get_lms_origins() -> list[str]:
    """Return the origins of the page's LMS. If an error precedes its identification, return those of all LMSs."""
    if "platform" in g:
        return get_platform_origins(g.platform)
    if course := g.get("course") or (g.get("sitting") and g.sitting.quiz.course):
        return get_platform_origins(course.deployment.platform) if course.deployment else []
    return sorted(
        {origin for platform in list_platforms(get_db_session()) for origin in get_platform_origins(platform)}
    )
