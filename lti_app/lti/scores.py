"""Assignment and Grade Services: posting a score to a line item, and reading a result from it."""

from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode, urlsplit

import msgspec

from generator.messages import Message
from lti_app.errors import LmsError
from lti_app.lti.service_client import ServiceClient
from lti_app.models import Grade, get_utc_now

SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
RESULT_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
ENROLLMENT_PARAMETER = "sitting"  # in the launch URL of a submission's preview

_CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


class Result(msgspec.Struct, rename="camel"):
    """A user's result in a line item.

    Canvas reports the posted score, before any late deduction, until a teacher changes or removes it.
    """

    result_score: float | None = None
    result_maximum: float | None = None

    @property
    def ratio(self) -> float | None:
        return None if self.result_score is None else self.result_score / (self.result_maximum or 1)


def read_result(client: ServiceClient, line_item_url: str, user_id: str) -> Result | None:
    """Return the result of `user_id` in the line item, or None if it has none."""
    url = _build_service_url(line_item_url, "results", user_id=user_id)
    response = client.call(RESULT_SCOPE, "GET", url, {"Accept": "application/vnd.ims.lis.v2.resultcontainer+json"})
    return next(iter(response.as_json(list[Result])), None)


def post_score(
    client: ServiceClient, line_item_url: str, user_id: str, grade: Grade, *, keep_existing: bool = False
) -> None:
    """Post `grade`. With `keep_existing`, Canvas records the submission but keeps a score in its gradebook."""
    # Canvas stores `submittedAt`, which its late policy uses, only for a new submission.
    is_new_submission = grade.submitted_at != grade.delivered_submitted_at
    extension: dict[str, Any] = {"new_submission": is_new_submission, "prioritize_non_tool_grade": keep_existing}
    if public_url := client.settings.public_url:
        extension["submission_type"] = "basic_lti_launch"
        extension["submission_data"] = f"{public_url}/lti/launch?{ENROLLMENT_PARAMETER}={grade.sitting_id}"
    try:
        _send_score(client, line_item_url, _build_score(user_id, grade, extension))
    except LmsError as error:
        if error.lms_status != HTTPStatus.UNPROCESSABLE_ENTITY or "allowed attempts" not in error.detail:
            raise
        # Canvas's attempt limit is reached, possibly by this same post if its response was lost.
        _send_score(client, line_item_url, _build_score(user_id, grade, extension | {"new_submission": False}))


def _build_score(user_id: str, grade: Grade, extension: dict[str, Any]) -> dict[str, Any]:
    """Return a complete, final score. Any other kind of post erases the grade in Moodle and in Canvas."""
    return {
        "userId": user_id,
        "scoreGiven": grade.score,
        "scoreMaximum": grade.maximum,
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded",
        "timestamp": _format_timestamp(get_utc_now()),
        "submission": {"submittedAt": _format_timestamp(grade.submitted_at)},
        _CANVAS_SUBMISSION: extension,
    }


def _send_score(client: ServiceClient, line_item_url: str, score: dict[str, Any]) -> None:
    url = _build_service_url(line_item_url, "scores")
    response = client.call(SCOPE, "POST", url, {"Content-Type": "application/vnd.ims.lis.v1.score+json"}, json=score)
    if response.body.lstrip().startswith(b"<"):  # a maintenance page with a 2xx status
        raise LmsError(
            Message(
                "The LMS's response from {url} is an HTML page, not a confirmation of the score.",
                url=response.redacted_url,
            )
        )


def _build_service_url(line_item_url: str, service: str, **parameters: str) -> str:
    """Append `service` to the path of `line_item_url`. Its query, which Moodle needs, is kept."""
    url = urlsplit(line_item_url)
    query = "&".join(filter(None, (url.query, urlencode(parameters))))
    return url._replace(path=f"{url.path.rstrip('/')}/{service}", query=query).geturl()


def _format_timestamp(utc_time: datetime) -> str:
    return utc_time.replace(tzinfo=UTC).isoformat(timespec="milliseconds")
