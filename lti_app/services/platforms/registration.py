"""Registration of an LMS, manually or by invitation, and of its deployments."""

import hashlib
import secrets
from collections.abc import Callable, Sequence
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from generator.messages import Message
from lti_app.database import insert_into
from lti_app.errors import LaunchError, NotInvitedError, RegistrationError, SettingsError
from lti_app.lti.launch import Launch
from lti_app.lti.origins import get_product_family
from lti_app.lti.registration import Registration
from lti_app.models import Deployment, Invitation, Platform, get_utc_now
from lti_app.urls import get_origin, is_secure_url

INVITATION_TTL = timedelta(days=7)


def register_platform(database: Session, registration: Registration) -> Platform:
    """Add a platform. If it is registered already, replace its endpoints and add the new deployments and origins."""
    for url in (registration.auth_url, registration.token_url, registration.jwks_url, *registration.lms_urls):
        if not is_secure_url(url):
            raise SettingsError(f"{url} must be an https:// address (http:// only on localhost).")
    platform = _find_platform(database, registration)
    if platform is None:
        platform = Platform(issuer=registration.issuer, client_id=registration.client_id, lms_urls=[])
    platform.auth_url = registration.auth_url
    platform.token_url = registration.token_url
    platform.jwks_url = registration.jwks_url
    platform.lms_urls = sorted({*platform.lms_urls, *map(get_origin, registration.lms_urls)})
    platform.product_family = get_product_family(
        registration.issuer, registration.product_family or platform.product_family
    )
    if registration.token_audience is not None:
        platform.token_audience = registration.token_audience
    if registration.any_deployment is not None:
        platform.any_deployment = registration.any_deployment
    new_ids = set(registration.deployment_ids) - {deployment.lms_id for deployment in platform.deployments}
    platform.deployments += [Deployment(lms_id=lms_id) for lms_id in sorted(new_ids)]
    if not (platform.deployments or platform.any_deployment):
        raise SettingsError("Give a --deployment-id, or --any-deployment.")
    database.add(platform)
    database.commit()
    return platform


def list_platforms(database: Session) -> Sequence[Platform]:
    return database.scalars(select(Platform).order_by(Platform.id)).all()


def create_invitation(database: Session) -> str:
    """Store a new invitation and return its secret. Only the secret's hash is stored."""
    secret = secrets.token_urlsafe(24)
    database.execute(delete(Invitation).where(Invitation.expires_at < get_utc_now()))
    database.add(Invitation(digest=_hash_secret(secret), expires_at=get_utc_now() + INVITATION_TTL))
    database.commit()
    return secret


def accept_invitation(database: Session, secret: str, register: Callable[[], Registration]) -> Platform:
    """Add the platform that `register` returns. The invitation `secret` is consumed only if that succeeds."""
    statement = delete(Invitation).where(
        Invitation.digest == _hash_secret(secret), Invitation.expires_at > get_utc_now()
    )
    expires_at = database.scalar(statement.returning(Invitation.expires_at))
    database.commit()
    if expires_at is None:
        raise NotInvitedError(
            Message(
                "This link has expired or was used already; an invitation lasts {days} days. "
                "`anaume platform invite` makes a new one.",
                days=INVITATION_TTL.days,
            )
        )
    try:
        registration = register()
        # Otherwise anyone with an invitation could replace a registered platform's keys with their own.
        if _find_platform(database, registration):
            raise RegistrationError(
                Message(
                    "This LMS is registered already (issuer {issuer}, client id {client_id}). "
                    "Change its addresses with `anaume platform add`.",
                    issuer=registration.issuer,
                    client_id=registration.client_id,
                )
            )
        _check_token_audience(database, registration)
        return register_platform(database, registration)
    except Exception:
        database.rollback()
        database.add(Invitation(digest=_hash_secret(secret), expires_at=expires_at))
        database.commit()
        raise


def update_platform(launch: Launch) -> None:
    """Store what `launch` reports about its platform. The caller commits."""
    launch.platform.product_family = launch.product_family
    if launch.product_family != "moodle":
        launch.platform.enforces_history = False
    elif not launch.has_link_parameters:
        launch.platform.enforces_history = launch.earlier_course_ids is not None


def resolve_deployment(database: Session, launch: Launch) -> Deployment:
    """Return the deployment of `launch`. An unknown one is added if the platform accepts any deployment."""
    unique_key = {"platform_id": launch.platform.id, "lms_id": launch.deployment_id}
    if deployment := database.scalar(select(Deployment).filter_by(**unique_key)):
        return deployment
    if not launch.platform.any_deployment:
        raise LaunchError(
            Message(
                "The deployment id {deployment_id} is not registered. "
                "Ask your admin to add it with `anaume platform add`.",
                deployment_id=launch.deployment_id,
            )
        )
    database.execute(insert_into(database, Deployment).values(unique_key).on_conflict_do_nothing())
    return database.scalars(select(Deployment).filter_by(**unique_key)).one()


def _check_token_audience(database: Session, registration: Registration) -> None:
    """Raise `RegistrationError` if another LMS has the same client id and either sets a token audience.

    An LMS that names another's client id and audience would receive assertions that are valid at that other LMS.
    """
    for other in database.scalars(select(Platform).filter_by(client_id=registration.client_id)):
        if other.token_url != registration.token_url and (other.token_audience or registration.token_audience):
            raise RegistrationError(
                Message(
                    "Another LMS has the client id {client_id}. Register this one with `anaume platform add`.",
                    client_id=registration.client_id,
                )
            )


def _find_platform(database: Session, registration: Registration) -> Platform | None:
    return database.scalar(select(Platform).filter_by(issuer=registration.issuer, client_id=registration.client_id))


def _hash_secret(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
