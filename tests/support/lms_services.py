"""Tokens, a gradebook and a roster, with the rules that Moodle or Canvas applies."""

from collections import defaultdict
from datetime import datetime
from urllib.parse import urlencode

import flask
import jwt

from tests.support.canvas_gradebook import CanvasAssignment

_SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
_RESULT_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
_ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
_ROSTER_PAGE_SIZE = 2


class Services:
    def __init__(self, app, lms):
        self.lms = lms
        app.before_request(lambda: self.request_hook(flask.request.path))
        app.post("/token")(self._issue_token)
        app.post("/columns/<course>/<link>/scores")(self._post_score)
        app.get("/columns/<course>/<link>/results")(self._get_results)
        app.get("/members/<course>")(self._list_members)

    def reset(self):
        self.request_hook = lambda path: (
            None
        )  # called before each request; a response that it returns replaces the real one
        self.is_canvas = False
        self.token_client_ids = []  # one for each access token issued
        self.posts = []  # (client id, score payload)
        self.columns = defaultdict(dict)  # by (course, link) and user
        self.members = defaultdict(list)
        self.assignees = {}  # by link; the roster of any other link has all learners
        self.assignments = defaultdict(CanvasAssignment)  # by (course, link), if `is_canvas`
        self.has_result_scope = True
        self.lost_response_count = 0  # the next posts are stored, but answered with 504

    def get_scores(self, course="3", link="link-1"):
        return {
            user: (payload["scoreGiven"], payload["scoreMaximum"])
            for user, payload in self.columns[course, link].items()
        }

    def _issue_token(self):
        claims = jwt.decode(flask.request.form["client_assertion"], options={"verify_signature": False})
        assert claims["aud"] == f"{self.lms.url}/token"
        if _RESULT_SCOPE in flask.request.form["scope"] and not self.has_result_scope:
            return {"error": "invalid_scope"}, 400
        self.token_client_ids.append(claims["sub"])
        token_response = self.lms.create_validating_platform(claims["sub"]).get_access_token(flask.request.form)
        return flask.json.dumps(token_response)  # as text/html, like Moodle

    def _authenticate_client(self, scope):
        """Return the client id of the request's bearer token. Abort with 401 unless it is valid for `scope`."""
        token = flask.request.authorization.token
        try:
            assert self.lms.build_configuration().validate_token(token, [scope])
        except Exception:
            flask.abort(401)
        return jwt.decode(token, options={"verify_signature": False})["sub"]

    def _post_score(self, course, link):
        client_id = self._authenticate_client(_SCORE_SCOPE)
        score = flask.request.json
        column = self.columns[course, link]
        if flask.request.mimetype != "application/vnd.ims.lis.v1.score+json" or "type_id" not in flask.request.args:
            return "", 400
        self.posts.append((client_id, score))
        user = score["userId"]
        sent_at, stored_at = (
            datetime.fromisoformat(payload["timestamp"]).timestamp() for payload in (score, column.get(user, score))
        )
        if self.is_canvas:
            if error := self.assignments[course, link].post_score(score):
                return error
        elif user in column and int(sent_at) <= int(stored_at):
            return "", 409
        is_fully_graded = score["gradingProgress"] == "FullyGraded" and "scoreGiven" in score
        column[user] = score if is_fully_graded else score | {"scoreGiven": None}
        if self.lost_response_count:
            self.lost_response_count -= 1
            return "", 504
        return ""

    def _get_results(self, course, link):
        self._authenticate_client(_RESULT_SCOPE)
        return self.assignments[course, link].get_results(flask.request.args["user_id"])

    def _list_members(self, course):
        self._authenticate_client(_ROSTER_SCOPE)
        start = flask.request.args.get("From", 0, type=int)
        members = self.members[course]
        if (assigned := self.assignees.get(flask.request.args.get("rlid"))) is not None:
            members = [row for row in members if row["user_id"] in assigned or "Learner" not in "".join(row["roles"])]
        query = urlencode(flask.request.args.to_dict() | {"From": start + _ROSTER_PAGE_SIZE})
        link_header = {"Link": f'<{self.lms.url}/members/{course}?{query}>; rel="next"'}
        return {"members": members[start : start + _ROSTER_PAGE_SIZE]}, link_header if start + _ROSTER_PAGE_SIZE < len(
            members
        ) else {}
