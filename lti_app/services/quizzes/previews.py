"""Launches from the preview of a submission in Canvas, as in SpeedGrader."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from lti_app.lti.launch import Launch
from lti_app.lti.roles import Role
from lti_app.models import Course, QuizEnrollment, Student


def find_previewed_enrollment(database: Session, launch: Launch, course: Course) -> QuizEnrollment | None:
    """Return the enrollment that `launch` names, if it is in `course` and the user is its student or a teacher."""
    if launch.sitting_id is None or launch.role not in (Role.TEACHER, Role.STUDENT):
        return None
    query = (
        select(QuizEnrollment)
        .join(Student)
        .where(QuizEnrollment.id == launch.sitting_id, Student.course_id == course.id)
    )
    if launch.role is Role.STUDENT:
        query = query.where(Student.lms_id == launch.user_id)
    return database.scalar(query)
