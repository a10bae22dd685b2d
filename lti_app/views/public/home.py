"""The routes that need no sign-in, apart from LTI's."""

import secrets

from flask import Blueprint, redirect, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from generator.messages import Message
from lti_app.errors import DatabaseError, NotSignedInError
from lti_app.lti.roles import Role
from lti_app.models import Course
from lti_app.services.courses.workspaces import LOCAL_TEACHER, ensure_local_course
from lti_app.web import auth
from lti_app.web.context import get_app_services, get_db_session

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def redirect_to_course() -> ResponseReturnValue:
    if not (courses := auth.get_granted_courses()):
        raise auth.create_sign_in_error()
    return redirect(url_for("new_bank.show_form", course_id=next(iter(courses))))


@blueprint.get("/sign-in/<token>")
def sign_in(token: str) -> ResponseReturnValue:
    expected_token = get_app_services().sign_in_token
    if not expected_token or not secrets.compare_digest(token.encode(), expected_token.encode()):
        raise NotSignedInError(
            Message("This sign-in link is not valid. `anaume serve` prints a new one at each start.")
        )
    auth.grant_access(LOCAL_TEACHER, ensure_local_course(get_db_session()), Role.TEACHER)
    return redirect_to_course()


@blueprint.get("/healthz")
def check_health() -> ResponseReturnValue:
    try:
        get_db_session().execute(select(Course.id).limit(1))
    except DatabaseError:
        return {"status": "the database does not answer"}, 503
    error = get_app_services().queue.get_health_error()
    if error:
        return {"status": error}, 503
    return {"status": "ok"}
