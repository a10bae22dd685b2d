"""Queries for the admin's commands on platforms, courses and students."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from lti_app.errors import NotFoundError
from lti_app.models import Course, Deployment, Platform, Student


def find_row[Row: (Platform, Course)](database: Session, model: type[Row], row_id: int) -> Row:
    if (row := database.get(model, row_id)) is None:
        raise NotFoundError(f"There is no {model.__tablename__} {row_id}. See `anaume {model.__tablename__} list`.")
    return row


def list_courses(database: Session, platform: Platform | None = None) -> Sequence[Course]:
    query = select(Course).order_by(Course.id)
    if platform:
        query = query.join(Deployment).filter_by(platform_id=platform.id)
    return database.scalars(query).all()


def list_students(database: Session, course: Course) -> Sequence[Student]:
    return database.scalars(select(Student).filter_by(course_id=course.id).order_by(Student.name)).all()


def list_student_records(database: Session, platform: Platform, lms_id: str) -> Sequence[Student]:
    """Return the rows of user `lms_id` in all courses of `platform`. Raise `NotFoundError` if there is none."""
    query = select(Student).filter_by(lms_id=lms_id).join(Course).join(Deployment).filter_by(platform_id=platform.id)
    if not (students := database.scalars(query).all()):
        raise NotFoundError(f"That LMS has no student {lms_id} here. See `anaume student list`.")
    return students
