"""Deep linking sessions: the state of a content picker between the LMS's request and the tool's response."""

from sqlalchemy.orm import Session

from generator.messages import Message
from lti_app.errors import LaunchError, NotFoundError
from lti_app.lti.launch import Launch
from lti_app.models import Course, DeepLinkingSettings, DeepLinkSession


def open_deep_link_session(
    database: Session, course: Course, launch: Launch, settings: DeepLinkingSettings
) -> DeepLinkSession:
    if not settings.accepts_links and "file" not in settings.accept_types:
        raise LaunchError(
            Message(
                "This LMS placement accepts neither a link nor a file: its accept_types lacks ltiResourceLink and "
                "file. Add Anaume as an activity instead."
            )
        )
    session = DeepLinkSession(
        course_id=course.id, teacher=launch.user, deployment_lms_id=launch.deployment_id, settings=settings
    )
    database.add(session)
    database.commit()
    return session


def find_deep_link_session(database: Session, course: Course, user_id: str, session_id: int) -> DeepLinkSession:
    session = database.get(DeepLinkSession, session_id)
    if session is None or (session.course_id, session.teacher) != (course.id, user_id):
        raise NotFoundError(Message("This selection has ended. Select the content in your LMS again."))
    return session
