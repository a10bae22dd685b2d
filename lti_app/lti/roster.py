"""Names and Role Provisioning Services: reading the students of a course."""

import time
from urllib.parse import urlencode, urljoin, urlsplit

import msgspec

from generator.messages import Message
from lti_app.errors import LmsError
from lti_app.lti.launch import Person
from lti_app.lti.roles import TEST_USER_ROLE, Role, parse_role
from lti_app.lti.service_client import ServiceClient

SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"

_HEADERS = {"Accept": "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"}
_MAX_PAGE_COUNT = 100  # Canvas returns 50 members per page
_TIMEOUT_SECONDS = 30


class Member(Person, kw_only=True):
    user_id: str | int
    roles: list[str] = msgspec.field(default_factory=list)
    status: str | None = None

    @property
    def is_test_user(self) -> bool:
        return TEST_USER_ROLE in self.roles


class _Page(msgspec.Struct):
    members: list[Member]


def read_students(client: ServiceClient, url: str, link_id: str | None = None) -> dict[str, Member]:
    """Return the active students by LMS user id. With `link_id`, only those with access to that resource link.

    The roles are filtered here, because Moodle drops a role filter after the first page.
    """
    if link_id:
        url += ("&" if urlsplit(url).query else "?") + urlencode({"rlid": link_id})
    students = {}
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    for _ in range(_MAX_PAGE_COUNT):
        response = client.call(SCOPE, "GET", url, _HEADERS)
        for member in response.as_json(_Page).members:
            if parse_role(member.roles) is Role.STUDENT and member.status in (None, "Active"):
                students[str(member.user_id)] = member
        if response.next_page is None:
            return students
        if time.monotonic() > deadline:
            raise LmsError(
                Message("Reading the LMS's roster exceeded the timeout of {seconds} seconds.", seconds=_TIMEOUT_SECONDS)
            )
        url = urljoin(url, response.next_page)
    raise LmsError(Message("The LMS's roster exceeds the limit of {limit} pages.", limit=_MAX_PAGE_COUNT))
