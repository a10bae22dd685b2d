"""The confirmation step of a form whose change would close a quiz, show its keys or reopen it after them."""

import hashlib
import json
from http import HTTPStatus

from flask import render_template, request
from flask.typing import ResponseReturnValue

from lti_app.services.quizzes.deadlines import UnconfirmedChangeError
from lti_app.web.context import is_htmx


def is_confirmed() -> bool:
    """Whether the request confirms the values that it posts. Editing a field invalidates a confirmation."""
    return request.form.get("confirmed") == _compute_token()


def render_confirmation(error: UnconfirmedChangeError) -> ResponseReturnValue:
    """Render the prompt into the form's `#confirmation` element or, without htmx, as a page that repeats the form."""
    values = {"quiz": error.quiz, "impact": error.impact, "token": _compute_token()}
    if is_htmx():
        return render_template("quizzes/fragments/confirmation.html", **values)
    return render_template("quizzes/confirm_change.html", fields=_get_fields(), **values), HTTPStatus.CONFLICT


def _get_fields() -> dict[str, str]:
    return {name: value for name, value in request.form.items() if name not in ("csrf_token", "confirmed")}


def _compute_token() -> str:
    return hashlib.sha256(json.dumps(_get_fields(), sort_keys=True).encode()).hexdigest()
