"""A user's effective role in a course, from a launch and from the `InstructorAccess` row of earlier launches."""

from sqlalchemy.orm import Session

from lti_app.lti.canvas import Membership
from lti_app.lti.launch import Launch
from lti_app.lti.roles import Role
from lti_app.models import Course, InstructorAccess, get_utc_now
from lti_app.services.courses.workspaces import record_instructor_access


def update_membership(database: Session, launch: Launch, course: Course) -> Role:
    """Update the user's `InstructorAccess` row, and return the role that `launch` grants in `course`."""
    access = database.get(InstructorAccess, (launch.user, course.id))
    role = launch.role
    is_restricted = access.is_section_restricted if access else None
    if membership := launch.canvas_membership:
        if role is Role.VISITOR:
            # Canvas reports a user without an enrolment as section-restricted, so that value is ignored here.
            role = _get_unenrolled_role(launch, membership, has_taught=access is not None)
        elif role is Role.TEACHER:
            is_restricted = _merge_restriction(launch, membership.is_section_restricted, stored=is_restricted)
            if is_restricted or (is_restricted is None and launch.is_assistant):
                role = Role.DESIGNER

    if role.can_view_answers:
        record_instructor_access(database, launch.user, course, is_section_restricted=is_restricted)
    elif access and role is Role.STUDENT:
        database.delete(access)
    elif access:
        # A concluded course sends no course role. The row keeps the right to copy the banks as they are now.
        access.expires_at = min(access.expires_at, get_utc_now())
        access.has_ended = True
    database.commit()
    return role


def _get_unenrolled_role(launch: Launch, membership: Membership, *, has_taught: bool) -> Role:
    # The Administrator role covers the whole root account, so it counts only with a permission in this course.
    if launch.is_administrator and membership.permitted_role.can_view_answers:
        return membership.permitted_role
    # A link's parameters are ignored, because the user could have edited them while still a teacher.
    if has_taught and membership.has_concluded_teaching_role and not launch.has_link_parameters:
        return Role.FORMER_TEACHER
    return Role.VISITOR


def _merge_restriction(launch: Launch, reported: bool | None, *, stored: bool | None) -> bool | None:
    """Return the section restriction to store.

    An assistant can edit a link's parameters, so a link may set a restriction but cannot clear one.
    """
    if reported is None or (stored and launch.has_link_parameters):
        return stored
    return reported
