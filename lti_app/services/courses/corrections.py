"""The corrections that a course stores and applies to all later generation."""

from collections.abc import Iterable, Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from generator.corrections import Correction
from lti_app.models import StoredCorrection


def list_stored_corrections(database: Session, course_id: int) -> Sequence[StoredCorrection]:
    return database.scalars(select(StoredCorrection).filter_by(course_id=course_id).order_by(StoredCorrection.id)).all()


def list_corrections(database: Session, course_id: int) -> tuple[Correction, ...]:
    query = select(StoredCorrection.content).filter_by(course_id=course_id)
    return tuple(database.scalars(query.order_by(StoredCorrection.id)))


def add_corrections(
    database: Session, course_id: int, corrections: Iterable[Correction], action_id: int | None = None
) -> None:
    """Store those of `corrections` that are not in effect already. The caller commits."""
    new_by_key = {_get_key(correction): correction for correction in corrections}
    if not new_by_key:
        return
    latest_by_key = {_get_key(correction): correction for correction in list_corrections(database, course_id)}
    for key, correction in new_by_key.items():
        if latest_by_key.get(key) != correction:
            database.add(StoredCorrection(course_id=course_id, content=correction, action_id=action_id))


def delete_corrections(database: Session, course_id: int, ids: Iterable[int]) -> None:
    database.execute(delete(StoredCorrection).filter_by(course_id=course_id).where(StoredCorrection.id.in_(ids)))
    database.commit()


def _get_key(correction: Correction) -> tuple[str, ...]:
    """Return the key under which a later correction overrides `correction`."""
    scope = correction.sentence if correction.kind == "reading" else correction.other
    return correction.kind, correction.word, scope
