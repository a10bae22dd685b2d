"""A course's students, from their launches and from the LMS's roster."""

import secrets
from datetime import datetime, timedelta
from http import HTTPStatus

from sqlalchemy import select
from sqlalchemy.orm import Session

from generator.messages import Message
from lti_app.database import insert_into, upsert_into
from lti_app.errors import LmsError, NotFoundError
from lti_app.lti.launch import Launch
from lti_app.lti.roster import Member, read_students
from lti_app.lti.service_client import ServiceClient
from lti_app.models import Course, Quiz, QuizEnrollment, Student, get_utc_now
from lti_app.models.students import QuizRoster
from lti_app.settings import Settings

_ROSTER_TTL = timedelta(minutes=10)


def record_student_launch(database: Session, launch: Launch, course: Course) -> int:
    """Insert or update the student of `launch`, and return the student's id. The caller commits."""
    values: dict[str, object] = {"is_enrolled": True, "is_test_user": launch.is_test_user, "seen_at": get_utc_now()}
    if launch.name:
        values["name"] = launch.name
    statement = (
        insert_into(database, Student)
        .values({"course_id": course.id, "lms_id": launch.user_id, "name": ""} | values)
        .on_conflict_do_update(index_elements=["course_id", "lms_id"], set_=values)
    )
    return database.scalars(statement.returning(Student.id)).one()


def ensure_enrollment(database: Session, quiz: Quiz, student_id: int) -> QuizEnrollment:
    unique_key = {"quiz_id": quiz.id, "student_id": student_id}
    database.execute(
        insert_into(database, QuizEnrollment).values(seed=secrets.token_hex(16), **unique_key).on_conflict_do_nothing()
    )
    database.commit()
    return database.scalars(select(QuizEnrollment).filter_by(**unique_key)).one()


def find_student(database: Session, course: Course, student_id: int) -> Student:
    student = database.get(Student, student_id)
    if student is None or student.course_id != course.id:
        raise NotFoundError(Message("This course has no student with id {student_id}.", student_id=student_id))
    return student


def read_roster(database: Session, quiz: Quiz, settings: Settings, *, even_if_fresh: bool = False) -> None:
    """Refresh the course's students and, on Canvas, the assignees of `quiz`, if they are older than `_ROSTER_TTL`.

    A failure is stored in `Course.roster_error`, and leaves the students unchanged.
    """
    course = quiz.course
    if not (course.roster_url and course.deployment):
        return
    client = ServiceClient(course.deployment.platform, settings)
    if even_if_fresh or not _is_fresh(course.roster_read_at):
        try:
            _store_students(database, course, read_students(client, course.roster_url))
        except LmsError as error:
            course.roster_error = error.message
        else:
            course.roster_error = ""
        course.roster_read_at = get_utc_now()
        database.commit()
    # Moodle's `rlid` filter also applies an activity's date restrictions, and would hide the class once they expire.
    if client.platform.is_canvas and quiz.link_id and not course.roster_error:
        roster = database.get(QuizRoster, quiz.id)
        if even_if_fresh or roster is None or not _is_fresh(roster.read_at):
            _read_quiz_roster(database, quiz, client, course.roster_url)
            database.commit()


def get_assigned_student_ids(database: Session, quiz: Quiz) -> set[int] | None:
    """Return the assignees of `quiz`, or None if it is assigned to the whole course or its assignees are unknown."""
    student_ids = database.scalar(select(QuizRoster.student_ids).filter_by(quiz_id=quiz.id))
    return None if student_ids is None else set(student_ids)


def _is_fresh(read_at: datetime | None) -> bool:
    return read_at is not None and get_utc_now() < read_at + _ROSTER_TTL


def _store_students(database: Session, course: Course, members: dict[str, Member]) -> None:
    for student in database.scalars(select(Student).filter_by(course_id=course.id)):
        member = members.get(student.lms_id)
        student.is_enrolled = member is not None
        if member:
            student.name = member.full_name or student.name
            student.is_test_user = member.is_test_user
    _insert_students(database, course, members)


def _insert_students(database: Session, course: Course, members: dict[str, Member]) -> None:
    stored_lms_ids = set(database.scalars(select(Student.lms_id).filter_by(course_id=course.id)))
    rows = [
        {"course_id": course.id, "lms_id": lms_id, "name": member.full_name, "is_test_user": member.is_test_user}
        for lms_id, member in members.items()
        if lms_id not in stored_lms_ids
    ]
    if rows:
        database.execute(insert_into(database, Student).on_conflict_do_nothing(), rows)


def _read_quiz_roster(database: Session, quiz: Quiz, client: ServiceClient, url: str) -> None:
    try:
        members = read_students(client, url, quiz.link_id)
    except LmsError as error:
        if error.lms_status != HTTPStatus.BAD_REQUEST:  # Canvas's status for a deleted assignment
            quiz.course.roster_error = error.message
        return
    _insert_students(database, quiz.course, members)
    course_students = database.scalars(select(Student).filter_by(course_id=quiz.course_id))
    student_ids = [student.id for student in course_students if student.lms_id in members]
    database.execute(
        upsert_into(database, QuizRoster).values(quiz_id=quiz.id, student_ids=student_ids, read_at=get_utc_now())
    )
