"""The checks of `anaume doctor`. Each returns a status message, or raises an error that names the remedy."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from sqlalchemy import extract, func, select, text
from sqlalchemy.orm import Session

from generator.errors import AnaumeError
from generator.model import Question
from generator.options import Options
from generator.pipeline import generate
from generator.resources import Resources
from generator.storage import check_compiled
from lti_app import keys
from lti_app.database import get_schema_revision, is_sqlite, open_database
from lti_app.errors import LmsError, SettingsError
from lti_app.jobs.embedded_queue import EmbeddedQueue, find_queue_url
from lti_app.jobs.queue import JobQueue
from lti_app.lti.http_client import send_request
from lti_app.models import Quiz
from lti_app.services.platforms.registration import list_platforms
from lti_app.settings import Settings

_MIN_FREE_BYTES = 200_000_000
_MAX_CLOCK_SKEW_SECONDS = 30  # launches fail at 60


class Diagnostics:
    def __init__(self) -> None:
        self._resources = Resources()

    def run_checks(self) -> Iterator[tuple[str, bool, str]]:
        """Yield the name of each check, whether it passed, and its message."""
        checks: dict[str, Callable[[], str]] = {
            "Data": self._check_data,
            "Model": self._check_model,
            "Disk": self._check_disk,
            "Database": self._check_database,
            "Queue": self._check_queue,
            "Keys": self._check_keys,
            "Clock": self._check_clock,
            "URL": self._check_url,
        }
        for name, check in checks.items():
            try:
                yield name, True, check()
            except AnaumeError as error:
                yield name, False, str(error)
            except OSError as error:
                yield name, False, f"{error}. Check the folder's owner and permissions."

    @cached_property
    def _settings(self) -> Settings:
        return Settings.from_environment()

    @cached_property
    def _database(self) -> Session:
        return open_database(self._settings, require_current_schema=True)()

    @property
    def _is_database_missing(self) -> bool:
        return get_schema_revision(self._settings) is None

    def _check_data(self) -> str:
        self._require_prepared()
        for directory in (*self._resources.compiled_directories.values(), self._resources.corpus_statistics.directory):
            check_compiled(directory)
        _ = self._resources.kana_converter, self._resources.kanji_table  # loading them verifies them
        sentence_count = self._resources.corpus_statistics.sentence_count
        return f"The dictionaries and a corpus of {sentence_count:,} sentences are whole."

    def _check_model(self) -> str:
        self._require_prepared()
        [outcome] = generate("毎朝、顔を【洗います】。", Options(spares=0), self._resources)
        if not isinstance(outcome, Question) and outcome.code == "internal_error":
            raise SettingsError(
                f"It fails on a plain sentence. Delete {self._resources.cache} and run `anaume prepare`."
            )
        return f"{self._resources.model} loads and has its weights."

    def _require_prepared(self) -> None:
        if missing := self._resources.list_missing():
            raise SettingsError(f"Missing from {self._resources.cache}: {', '.join(missing)}. Run `anaume prepare`.")

    def _check_disk(self) -> str:
        free_bytes = shutil.disk_usage(self._settings.ensure_home()).free
        if free_bytes < _MIN_FREE_BYTES:
            raise SettingsError(f"Only {free_bytes // 10**6} MB are free in {self._settings.home}. Make room there.")
        return f"{free_bytes / 1e9:.1f} GB are free in {self._settings.home}."

    def _check_database(self) -> str:
        if self._is_database_missing:
            return "There is none yet; `anaume serve` makes it."
        database = self._database
        if is_sqlite(database) and (check_result := database.scalar(text("PRAGMA quick_check(1)"))) != "ok":
            raise SettingsError(f"It is damaged ({check_result}). Move it away and run `anaume restore`.")
        if paused_count := database.scalar(select(func.count(Quiz.id)).filter_by(are_grades_paused=True)):
            return (
                f"It answers. Since a restore, {paused_count} quizzes send no grades; "
                "see `anaume grades resume --help`."
            )
        return f"{'SQLite' if is_sqlite(database) else 'PostgreSQL'} answers, and is migrated to this release."

    def _check_queue(self) -> str:
        if (url := find_queue_url(self._settings)) is None:
            with EmbeddedQueue(self._settings):
                return "The embedded one starts. No server is running."
        if health_error := JobQueue(url).get_health_error():
            raise SettingsError(
                f"It answers, but {health_error}. Start `anaume serve` or `anaume worker`, or read its log."
            )
        return "It answers, and has its workers."

    def _check_keys(self) -> str:
        keys.get_session_secret(self._settings)
        key_count = len(keys.get_public_keys(self._settings))
        key_files = (*self._settings.home.glob("*.pem"), *self._settings.home.glob("*.key"))
        if exposed_paths := [str(path) for path in key_files if os.name == "posix" and path.stat().st_mode & 0o077]:
            raise SettingsError(f"Other users can read them. Run `chmod 600 {' '.join(exposed_paths)}`.")
        return f"They are private; {key_count} published."

    def _check_clock(self) -> str:
        if self._is_database_missing:
            return "There is no LMS yet to compare it with."
        skew_by_source = {}
        if not is_sqlite(self._database):
            database_time = self._database.scalar(select(extract("epoch", func.clock_timestamp())))
            skew_by_source["the database"] = time.time() - float(database_time or 0)
        for platform in list_platforms(self._database):
            try:
                date = send_request("GET", platform.jwks_url).date
            except LmsError as error:
                raise SettingsError(f"{error} Check the firewall, and the --jwks-url of LMS {platform.id}.") from error
            if date:
                skew_by_source[platform.issuer] = time.time() - date.timestamp()
        for name, seconds in skew_by_source.items():
            if abs(seconds) > _MAX_CLOCK_SKEW_SECONDS:
                raise SettingsError(
                    f"It is {abs(seconds):.0f} s off from that of {name}. Turn NTP on, on both machines."
                )
        if not skew_by_source:
            return "There is no LMS yet to compare it with."
        return f"It agrees with {', '.join(skew_by_source)}."

    def _check_url(self) -> str:
        if not (url := self._settings.public_url):
            return "ANAUME_PUBLIC_URL is not set, so the sign-in link is on. An LMS needs that setting."
        try:
            published_keys = send_request("GET", f"{url}/lti/jwks").as_json(dict[str, Any]).get("keys")
        except LmsError as error:
            raise SettingsError(
                f"{url} does not lead to Anaume. Start it, and check the DNS name, the proxy and its certificate."
            ) from error
        if published_keys != keys.get_public_keys(self._settings):
            raise SettingsError(f"{url} leads to an Anaume with other keys. Give all its processes one ANAUME_HOME.")
        return f"{url} leads to this server."
