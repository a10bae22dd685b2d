"""The course that a launch or a local sign-in opens, and teachers' access to it."""

from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from lti_app.database import insert_into, upsert_into
from lti_app.lti.launch import Launch
from lti_app.models import Course, Deployment, InstructorAccess, get_utc_now
from lti_app.services.courses.course_history import record_history
from lti_app.services.platforms.registration import resolve_deployment, update_platform

SIGN_IN_TTL = timedelta(hours=12)
LOCAL_TEACHER = "local"


def resolve_launched_course(database: Session, launch: Launch) -> Course:
    """Return the course of `launch`, creating it if necessary and updating it from the launch's claims."""
    deployment = resolve_deployment(database, launch)
    update_platform(launch)
    unique_key = {"deployment_id": deployment.id, "lms_id": launch.course_id}
    query = select(Course).filter_by(**unique_key)
    course = database.scalar(query) or _find_in_other_deployment(database, launch)
    if course is None:
        statement = insert_into(database, Course).values(title=launch.course_title, **unique_key)
        database.execute(statement.on_conflict_do_nothing())  # a concurrent launch may have inserted it
        course = database.scalars(query).one()
    course.deployment = deployment
    course.title = launch.course_title
    course.roster_url = launch.roster_url or course.roster_url
    record_history(database, launch, course, deployment)
    database.commit()
    return course


def ensure_local_course(database: Session) -> Course:
    """Return the course that belongs to no LMS, creating it if necessary, and grant `LOCAL_TEACHER` access to it."""
    query = select(Course).filter_by(deployment_id=None).order_by(Course.id)
    course = database.scalar(query) or Course(lms_id="local", title="My questions")
    database.add(course)
    database.flush()
    record_instructor_access(database, LOCAL_TEACHER, course)
    database.commit()
    return course


def find_taught_course(database: Session, user_id: str, course_id: int) -> Course | None:
    """Return the course if `user_id` teaches it. A launch in another role ends that access in every browser."""
    query = select(Course).filter_by(id=course_id).join(InstructorAccess).filter_by(teacher=user_id, has_ended=False)
    return database.scalar(query)


def record_instructor_access(
    database: Session, user_id: str, course: Course, *, is_section_restricted: bool | None = None
) -> None:
    """Grant `user_id` access to `course` for `SIGN_IN_TTL`. The caller commits."""
    statement = upsert_into(database, InstructorAccess).values(
        teacher=user_id,
        course_id=course.id,
        expires_at=get_utc_now() + SIGN_IN_TTL,
        is_section_restricted=is_section_restricted,
    )
    database.execute(statement)


def _find_in_other_deployment(database: Session, launch: Launch) -> Course | None:
    """Return the Canvas course with the launch's context id from any deployment of the same platform.

    Each installation in Canvas is a new deployment, but its context ids are unique across all deployments.
    LTI guarantees uniqueness only within a deployment, so no other LMS is searched.
    """
    if not launch.platform.is_canvas:
        return None
    query = select(Course).filter_by(lms_id=launch.course_id).join(Deployment).filter_by(platform_id=launch.platform.id)
    return database.scalar(query.order_by(Course.id.desc()))
