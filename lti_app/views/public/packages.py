"""A snapshot for Canvas's importer, at a signed URL that expires."""

from datetime import timedelta

from flask import Blueprint, Response, current_app, url_for
from itsdangerous import BadSignature, URLSafeTimedSerializer

from generator.messages import Message
from lti_app.errors import NotFoundError
from lti_app.models import Snapshot
from lti_app.views.authoring.downloads import send_snapshot
from lti_app.web.context import get_db_session, get_own_origin

_PACKAGE_LINK_TTL = timedelta(hours=24)

blueprint = Blueprint("packages", __name__, url_prefix="/lti")


@blueprint.get("/packages/<token>/quiz.zip")
def download_package(token: str) -> Response:
    """Send the snapshot that `token` identifies. Canvas's server requests it without a session, possibly repeatedly."""
    try:
        snapshot_id = _create_serializer().loads(token, max_age=int(_PACKAGE_LINK_TTL.total_seconds()))
    except BadSignature:
        snapshot_id = 0
    if (snapshot := get_db_session().get(Snapshot, snapshot_id)) is None:
        raise NotFoundError(
            Message(
                "This link is invalid or has expired; a link lasts {hours} hours. "
                "Select the content in your LMS again.",
                hours=_PACKAGE_LINK_TTL // timedelta(hours=1),
            )
        )
    return send_snapshot(snapshot)


def build_package_url(snapshot: Snapshot) -> str:
    return get_own_origin() + url_for("packages.download_package", token=_create_serializer().dumps(snapshot.id))


def _create_serializer() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"], salt="package")
