"""The handlers that render errors as responses."""

from http import HTTPStatus

from flask import Blueprint, current_app, g, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from exporters import ExportError, json_bank
from generator.editing import MAX_CHARACTERS
from generator.errors import AnaumeError, InputError
from generator.intake.files import MAX_FILE_BYTES
from generator.messages import Message, join_sentences
from lti_app.errors import NotFoundError, RateLimitError, RegistrationError, RequestError, UnknownPlatformError
from lti_app.web import security_headers
from lti_app.web.context import is_htmx
from lti_app.web.locale import translate_message

blueprint = Blueprint("errors", __name__)


@blueprint.app_errorhandler(RequestError)
def _handle_request_error(error: RequestError) -> ResponseReturnValue:
    if isinstance(error, UnknownPlatformError | RegistrationError):
        security_headers.allow_any_frame()
    return _render_error(error.status, error.title, error.message)


@blueprint.app_errorhandler(ExportError)
@blueprint.app_errorhandler(InputError)
def _handle_input_error(error: ExportError | InputError) -> ResponseReturnValue:
    return _render_error(422, RequestError.title, error.message)


@blueprint.app_errorhandler(AnaumeError)
@blueprint.app_errorhandler(OSError)
def _handle_server_error(error: Exception) -> ResponseReturnValue:
    """Report a failure of the database, disk or cache. `error` may name paths and hosts, so it is only logged."""
    current_app.logger.error("%s failed: %s", request.endpoint, error)
    security_headers.allow_any_frame()
    for name in ("course", "sitting"):  # the page must not query the database for them
        g.pop(name, None)
    return _render_error(
        503,
        Message("Anaume cannot do that just now"),
        Message(
            "The server cannot use its database, its disk or its dictionaries. What was saved before is safe. "
            "Try again in a moment. If it goes on, ask your admin to run `anaume doctor`."
        ),
    )


@blueprint.app_errorhandler(CSRFError)
def _handle_csrf_error(_error: CSRFError) -> ResponseReturnValue:
    return _render_error(
        400,
        Message("This page is out of date"),
        Message(
            "The form's CSRF token is missing or does not match the session. Reload the page and try again. "
            "What you have typed is kept."
        ),
    )


@blueprint.app_errorhandler(RequestEntityTooLarge)
def _handle_oversized_request(_error: RequestEntityTooLarge) -> ResponseReturnValue:
    size = request.content_length or 0
    limit = request.max_content_length or 0
    if size > limit:
        cause = Message(
            "The request has {size:,} bytes; the limit for this page is {limit:,} bytes.", size=size, limit=limit
        )
    else:
        cause = Message(
            "The form has a field that is too large, or more than {limit:,} fields.", limit=request.max_form_parts or 0
        )
    input_limits = Message(
        "The limits are {max_characters:,} characters, {text_megabytes} MB for a text's file and "
        "{bank_megabytes} MB for a bank's or a course's.",
        max_characters=MAX_CHARACTERS,
        text_megabytes=MAX_FILE_BYTES // 10**6,
        bank_megabytes=json_bank.MAX_FILE_BYTES // 10**6,
    )
    return _render_error(413, RateLimitError.title, join_sentences(cause, input_limits))


@blueprint.app_errorhandler(HTTPException)
def _handle_http_error(error: HTTPException) -> ResponseReturnValue:
    """Render `error` with Anaume's own text, because Werkzeug's names and descriptions are not in the catalogue."""
    status = error.code or HTTPStatus.INTERNAL_SERVER_ERROR
    if status == HTTPStatus.NOT_FOUND:
        message = Message("No page has this URL. Check the link, or open Anaume again from your course.")
        return _render_error(status, NotFoundError.title, message)
    if status == HTTPStatus.METHOD_NOT_ALLOWED:
        message = Message(
            "This URL does not accept the HTTP method {method}. Open Anaume again from your course.",
            method=request.method,
        )
    elif status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        message = Message(
            "The server failed with HTTP status {status}. Try again. "
            "If it fails again, your admin finds the cause in the log.",
            status=int(status),
        )
    else:
        message = Message(
            "The request is invalid (HTTP status {status}). Reload the page and try again.", status=status
        )
    return _render_error(status, RequestError.title, message)


def _render_error(status: int, title: str, message: str) -> ResponseReturnValue:
    if is_htmx():  # the page is not replaced; its script shows the message
        return translate_message(message).replace("`", ""), status, {"Content-Type": "text/plain; charset=utf-8"}
    return render_template("error.html", title=title, message=message), status
