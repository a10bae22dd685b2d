"""Access to the application's services and to the resources of the current request."""

from dataclasses import dataclass
from typing import cast

from flask import Flask, current_app, g, request
from sqlalchemy.orm import Session

from generator.resources import Resources
from lti_app.database import SessionFactory
from lti_app.jobs.queue import JobQueue
from lti_app.settings import Settings
from lti_app.urls import get_origin

_idle_resources: list[Resources] = []  # a stack, so that the most recently used instance is reused


@dataclass(frozen=True)
class AppServices:
    settings: Settings
    sessions: SessionFactory
    queue: JobQueue
    sign_in_token: str | None


def init_app(app: Flask, services: AppServices) -> None:
    app.extensions["anaume"] = services
    app.teardown_appcontext(_release_request_resources)


def get_app_services() -> AppServices:
    return cast(AppServices, current_app.extensions["anaume"])


def get_own_origin() -> str:
    """Return Anaume's origin. `public_url` has precedence, because behind a TLS proxy a request is plain HTTP."""
    return get_origin(get_app_services().settings.public_url or request.host_url)


def is_htmx() -> bool:
    return "HX-Request" in request.headers


def get_resources() -> Resources:
    """Return `Resources` from a pool for this request only, because the lexicon and tokenizer are not thread-safe."""
    if "resources" not in g:
        try:
            g.resources = _idle_resources.pop()
        except IndexError:
            g.resources = Resources()
    return cast(Resources, g.resources)


def get_db_session() -> Session:
    """Return the database session of this request."""
    if "database" not in g:
        g.database = get_app_services().sessions()
    return cast(Session, g.database)


def _release_request_resources(_error: BaseException | None) -> None:
    if "resources" in g:
        _idle_resources.append(g.pop("resources"))
    if "database" in g:
        g.database.close()
