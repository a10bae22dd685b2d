"""The courses that a course was copied from.

The history is a custom parameter, which a teacher can also set. It is trusted only where the LMS's own value takes
precedence.
"""

from sqlalchemy import select
from sqlalchemy.orm import Session

from lti_app.lti.launch import Launch
from lti_app.models import Course, Deployment


def record_history(database: Session, launch: Launch, course: Course, deployment: Deployment) -> None:
    """Store the history of `launch` if no teacher can have set it. The caller commits."""
    if launch.earlier_course_ids is None:
        return
    if launch.platform.enforces_history:
        course.verified_history = list(launch.earlier_course_ids)
    elif launch.platform.is_canvas and not launch.has_link_parameters:
        # A teacher can edit the parameters of an installation in their own course. Whoever can edit one that also
        # serves the source course administers that course, so only sources in the same deployment count.
        query = select(Course.lms_id).filter_by(deployment_id=deployment.id)
        sources = set(database.scalars(query.where(Course.lms_id.in_(launch.earlier_course_ids))))
        sources.update(course.verified_history)
        course.verified_history = [lms_id for lms_id in launch.earlier_course_ids if lms_id in sources]
