"""Permanent deletion of data, at an admin's command or when its retention period has expired."""

from datetime import timedelta

from sqlalchemy import delete, select, text
from sqlalchemy.orm import Session

from lti_app.database import is_sqlite
from lti_app.lti.login import LOGIN_TTL
from lti_app.models import (
    Course,
    DeepLinkSession,
    Grade,
    OidcLoginState,
    PassbackStatus,
    Platform,
    Quiz,
    QuizEnrollment,
    StoredBank,
    Student,
    get_utc_now,
)
from lti_app.models.lessons import LessonRemoval
from lti_app.services.authoring.banks import DELETED_BANK_TTL
from lti_app.services.courses.lessons import REMOVAL_RETENTION
from lti_app.services.courses.workspaces import SIGN_IN_TTL


def erase_rows(database: Session, *rows: Platform | Course | Student) -> None:
    """Delete `rows`. Foreign keys cascade the deletion to all dependent rows."""
    for row in rows:
        database.execute(delete(type(row)).filter_by(id=row.id))
    _commit_erasure(database)


def purge_expired(database: Session, retention: timedelta | None) -> None:
    """Delete every row whose TTL has passed, and the students who have not been seen for `retention`, if it is set."""
    now = get_utc_now()
    database.execute(delete(OidcLoginState).where(OidcLoginState.created_at < now - LOGIN_TTL))
    database.execute(delete(DeepLinkSession).where(DeepLinkSession.created_at < now - SIGN_IN_TTL))
    database.execute(delete(LessonRemoval).where(LessonRemoval.removed_at < now - REMOVAL_RETENTION))
    delete_banks = delete(StoredBank).where(StoredBank.deleted_at < now - DELETED_BANK_TTL)
    erased_ids = list(database.scalars(delete_banks.returning(StoredBank.id)))
    if retention:
        awaiting_passback = (
            select(QuizEnrollment.student_id)
            .join(Grade)
            .join(Quiz)
            .where(Grade.delivery == PassbackStatus.WAITING, Quiz.line_item_url.is_not(None), ~Quiz.are_grades_paused)
        )
        is_expired = Student.seen_at < now - retention
        delete_students = delete(Student).where(is_expired, Student.id.not_in(awaiting_passback))
        erased_ids.extend(database.scalars(delete_students.returning(Student.id)))
    _commit_erasure(database, has_erased=bool(erased_ids))


def _commit_erasure(database: Session, *, has_erased: bool = True) -> None:
    database.commit()
    if has_erased and is_sqlite(database):
        database.execute(text("PRAGMA wal_checkpoint(TRUNCATE)"))  # the write-ahead log still contains the data
