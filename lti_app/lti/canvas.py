"""Membership details that Canvas reports only through custom parameters."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lti_app.lti.roles import Role

_SECTION_RESTRICTED_PARAMETER = "anaume_section_restricted"
_CONCLUDED_ROLES_PARAMETER = "anaume_concluded_roles"
_PERMISSIONS_PARAMETER = "anaume_permissions"
_EDIT_PERMISSION = "manage_assignments_edit"
_GRADE_PERMISSION = "manage_grades"
_LIS_TEACHING_ROLES = {"Instructor", "urn:lti:role:ims/lis/TeachingAssistant", "ContentDeveloper"}

MEMBERSHIP_PARAMETERS = {
    _SECTION_RESTRICTED_PARAMETER: "$Canvas.course.sectionRestricted",
    _CONCLUDED_ROLES_PARAMETER: "$Canvas.membership.concludedRoles",
    _PERMISSIONS_PARAMETER: f"$Canvas.membership.permissions<{_EDIT_PERMISSION},{_GRADE_PERMISSION}>",
}


@dataclass(frozen=True, kw_only=True)
class Membership:
    is_section_restricted: bool | None  # None if the parameter is missing or was not expanded
    has_concluded_teaching_role: bool
    permitted_role: Role  # the role that matches the user's permissions in the course


def parse_membership(custom: Mapping[str, Any]) -> Membership:
    # Canvas sends a boolean as JSON or as a string, depending on a feature flag.
    section_restricted = str(custom.get(_SECTION_RESTRICTED_PARAMETER)).lower()
    return Membership(
        is_section_restricted={"true": True, "false": False}.get(section_restricted),
        has_concluded_teaching_role=bool(_parse_list(custom, _CONCLUDED_ROLES_PARAMETER) & _LIS_TEACHING_ROLES),
        permitted_role=_get_permitted_role(_parse_list(custom, _PERMISSIONS_PARAMETER)),
    )


def _parse_list(custom: Mapping[str, Any], name: str) -> set[str]:
    return set(str(custom.get(name, "")).split(","))


def _get_permitted_role(permissions: set[str]) -> Role:
    if _EDIT_PERMISSION not in permissions:
        return Role.VISITOR
    return Role.TEACHER if _GRADE_PERMISSION in permissions else Role.DESIGNER
