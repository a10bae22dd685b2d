"""The registered LMSs, and their pending logins, invitations and deep linking requests."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from lti_app.models.base import AUTOINCREMENT_TABLE_ARGS, Base, DataclassJSON, get_utc_now


class Platform(Base):
    """One registration. All schools on Canvas's cloud share an issuer, so the client id is part of the unique key."""

    __tablename__ = "platform"
    __table_args__ = (UniqueConstraint("issuer", "client_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    issuer: Mapped[str]
    client_id: Mapped[str]
    auth_url: Mapped[str]
    token_url: Mapped[str]
    jwks_url: Mapped[str]
    token_audience: Mapped[str] = mapped_column(default="")  # `aud` of a token request; empty for `token_url`
    lms_urls: Mapped[list[str]] = mapped_column(JSON, default=list)  # origins besides those of the URLs above
    any_deployment: Mapped[bool] = mapped_column(default=False)
    product_family: Mapped[str] = mapped_column(default="")  # `tool_platform.product_family_code` of its launches
    # A Moodle whose tool settings have the history parameter, which then takes precedence over an activity's.
    enforces_history: Mapped[bool] = mapped_column(default=False)
    deployments: Mapped[list[Deployment]] = relationship(back_populates="platform", passive_deletes="all")

    @property
    def is_canvas(self) -> bool:
        return self.product_family == "canvas"


class Deployment(Base):
    __tablename__ = "deployment"
    __table_args__ = (UniqueConstraint("platform_id", "lms_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    platform_id: Mapped[int] = mapped_column(ForeignKey("platform.id", ondelete="CASCADE"))
    lms_id: Mapped[str]
    platform: Mapped[Platform] = relationship(back_populates="deployments", lazy="joined")


class Invitation(Base):
    """A link with which one LMS may register itself."""

    __tablename__ = "invitation"

    digest: Mapped[str] = mapped_column(primary_key=True)  # of the link's secret
    expires_at: Mapped[datetime] = mapped_column("until")


class OidcLoginState(Base):
    """The state of a pending launch. It is deleted when the id token arrives, which prevents replay."""

    __tablename__ = "login"

    state: Mapped[str] = mapped_column(primary_key=True)
    nonce: Mapped[str]
    proof: Mapped[str]  # known only to the browser that started the login
    has_failed_proof: Mapped[bool] = mapped_column(default=False)  # its token arrived without `proof`
    parameters: Mapped[dict[str, str]] = mapped_column(JSON)
    platform_id: Mapped[int] = mapped_column(ForeignKey("platform.id", ondelete="CASCADE"))
    created_at: Mapped[datetime] = mapped_column(default=get_utc_now, index=True)
    platform: Mapped[Platform] = relationship(lazy="joined")


@dataclass(frozen=True)
class DeepLinkingSettings:
    """The `deep_linking_settings` claim of a launch. The field names are those of LTI."""

    deep_link_return_url: str
    accept_types: tuple[str, ...]
    data: Any = None

    @property
    def accepts_links(self) -> bool:
        return "ltiResourceLink" in self.accept_types


class DeepLinkSession(Base):
    """A content picker that a teacher has open in the LMS."""

    __tablename__ = "picker"
    __table_args__ = AUTOINCREMENT_TABLE_ARGS

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("course.id", ondelete="CASCADE"), index=True)
    teacher: Mapped[str]
    deployment_lms_id: Mapped[str]  # of its launch; a Canvas course may be launched through several deployments
    settings: Mapped[DeepLinkingSettings] = mapped_column(DataclassJSON(DeepLinkingSettings))
    created_at: Mapped[datetime] = mapped_column(default=get_utc_now)
