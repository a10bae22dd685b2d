"""The server's settings, read from environment variables."""

import os
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from generator.storage import get_home_directory
from lti_app.errors import SettingsError
from lti_app.urls import is_secure_url


@dataclass(frozen=True, kw_only=True)
class Settings:
    home: Path
    database_url: str | None = field(default=None, repr=False)  # this and `redis_url` may hold passwords
    redis_url: str | None = field(default=None, repr=False)
    public_url: str | None = None
    proxy: str = "127.0.0.1"  # the address whose X-Forwarded-For header is trusted
    retention: timedelta | None = None  # of a student's data, counted from their last launch

    def __post_init__(self) -> None:
        if self.public_url:
            if not is_secure_url(self.public_url):
                raise SettingsError(
                    f"ANAUME_PUBLIC_URL must be an https:// address (http:// only on localhost), not {self.public_url}."
                )
            if any(urlsplit(self.public_url)[2:]):
                raise SettingsError("ANAUME_PUBLIC_URL must have no path, as in https://anaume.example.edu.")

    @classmethod
    def from_environment(cls) -> Self:
        return cls(
            home=get_home_directory(),
            database_url=os.environ.get("ANAUME_DATABASE_URL") or None,
            redis_url=os.environ.get("ANAUME_REDIS_URL") or None,
            public_url=os.environ.get("ANAUME_PUBLIC_URL", "").rstrip("/") or None,
            proxy=os.environ.get("ANAUME_PROXY") or cls.proxy,
            retention=_read_days_variable("ANAUME_RETENTION_DAYS"),
        )

    @property
    def is_https(self) -> bool:
        return (self.public_url or "").startswith("https:")

    def ensure_home(self) -> Path:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.home

    def create_private_file(self, name: str) -> Path:
        """Return the path of `name` in the home directory. Create it empty, with mode 0600, if it does not exist."""
        path = self.ensure_home() / name
        if not path.exists():
            path.touch(mode=0o600)
        return path


def _read_days_variable(variable_name: str) -> timedelta | None:
    if not (days := os.environ.get(variable_name, "").strip()):
        return None
    if not days.isdecimal() or not 1 <= int(days) <= 36500:
        raise SettingsError(f"{variable_name} must be a number of days from 1 to 36500, not {days}.")
    return timedelta(days=int(days))
