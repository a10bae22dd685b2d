"""Maps LTI roles to a `Role`. Only the role in the course counts: a teacher elsewhere may be a student here."""

from collections.abc import Iterable
from enum import StrEnum

_MEMBERSHIP_PREFIX = "http://purl.imsglobal.org/vocab/lis/v2/membership"
ASSISTANT_ROLE = f"{_MEMBERSHIP_PREFIX}/Instructor#TeachingAssistant"
ADMINISTRATOR_ROLE = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Administrator"
TEST_USER_ROLE = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


class Role(StrEnum):
    TEACHER = "teacher"
    DESIGNER = "designer"  # can view answer keys, but no student data
    FORMER_TEACHER = "former_teacher"  # like a designer, but read-only
    STUDENT = "student"
    VISITOR = "visitor"

    @property
    def can_view_answers(self) -> bool:
        return self in (Role.TEACHER, Role.DESIGNER, Role.FORMER_TEACHER)


def parse_role(role_uris: Iterable[str]) -> Role:
    # LTI allows short names too. A sub-role reads Instructor#TeachingAssistant.
    names = {role.removeprefix(f"{_MEMBERSHIP_PREFIX}#").removeprefix(f"{_MEMBERSHIP_PREFIX}/") for role in role_uris}
    if any(name.partition("#")[0] == "Learner" for name in names):
        return Role.STUDENT
    if names & {"Instructor", "Instructor#TeachingAssistant", "Administrator"}:
        return Role.TEACHER
    return Role.DESIGNER if "ContentDeveloper" in names else Role.VISITOR
