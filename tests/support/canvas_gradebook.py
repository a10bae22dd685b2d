"""One Canvas assignment: its submissions, the results that its grade service reports, and its late policy."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

EXTENSION = "https://canvas.instructure.com/lti/submission"


@dataclass
class Submission:
    points: float | None = None  # in the gradebook, after the late deduction
    is_manually_graded: bool = False
    attempt_count: int = 0
    submitted_at: datetime | None = None
    preview_url: str | None = None


@dataclass
class Result:
    score: float | None
    maximum: float
    updated_at: datetime


def build_error(message, status):
    return {"errors": {"message": message}}, status


class CanvasAssignment:
    def __init__(self):
        self.points_possible = 12
        self.allowed_attempts = None
        self.due_at = None
        self.late_deduction = 3  # points
        self.clock_offset = timedelta()  # of Canvas's clock from the tool's
        self.submissions = defaultdict(Submission)  # by user id
        self.results = {}

    def get_points(self):
        return {user: submission.points for user, submission in self.submissions.items()}

    def grade_manually(self, user, points):
        """`points` is None to remove the score or to excuse the student."""
        submission = self.submissions[user]
        submission.points = self._apply_late_policy(submission, points)
        submission.is_manually_graded = True
        result = self.results.setdefault(user, Result(None, self.points_possible, self._get_time()))
        result.score = submission.points

    def get_results(self, user):
        if (result := self.results.get(user)) is None:
            return []
        reported = {"userId": user, "resultMaximum": result.maximum}
        if result.score is not None:
            scale = result.maximum / self.points_possible if self.submissions[user].is_manually_graded else 1
            reported["resultScore"] = result.score * scale
        return [reported]

    def post_score(self, score):
        """Store the AGS payload `score`. Return an error response if Canvas would reject it, otherwise None."""
        user, extension = score["userId"], score.get(EXTENSION, {})
        timestamp = datetime.fromisoformat(score["timestamp"])
        submitted_at = datetime.fromisoformat(score["submission"]["submittedAt"])
        if user in self.results and timestamp < self.results[user].updated_at:
            return build_error(f"Provided timestamp of {timestamp} before last updated timestamp", 400)
        if submitted_at > self._get_time() + timedelta(minutes=1):
            return build_error(f"Provided submitted_at timestamp of {submitted_at} in the future", 400)
        submission = self.submissions[user]
        if extension.get("new_submission", True):
            if self.allowed_attempts is not None and submission.attempt_count >= self.allowed_attempts:
                return build_error("The maximum number of allowed attempts has been reached for this submission", 422)
            if submitted_at != submission.submitted_at:
                submission.attempt_count += 1
            submission.submitted_at = submitted_at
            is_launch = extension.get("submission_type") == "basic_lti_launch"
            submission.preview_url = extension["submission_data"] if is_launch else None
        if not (extension.get("prioritize_non_tool_grade") and submission.points is not None):
            points = score["scoreGiven"] * self.points_possible / score["scoreMaximum"]
            submission.points = self._apply_late_policy(submission, points)
            submission.is_manually_graded = False
        self.results[user] = Result(score["scoreGiven"], score["scoreMaximum"], timestamp)
        return None

    def _apply_late_policy(self, submission, points):
        is_late = self.due_at and submission.submitted_at and submission.submitted_at > self.due_at
        return max(points - self.late_deduction, 0) if points is not None and is_late else points

    def _get_time(self):
        return datetime.now(UTC) + self.clock_offset
