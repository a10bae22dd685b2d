import sqlite3
import time
from types import SimpleNamespace

import pytest

from generator.errors import ResourceError
from generator.options import Options
from generator.pipeline import generate
from generator.resources import Resources
from lti_app import database
from lti_app.app import create_app
from lti_app.cli import diagnostics
from lti_app.cli.diagnostics import Diagnostics
from tests.support.browser_client import BrowserClient
from tests.support.server import run_anaume


@pytest.fixture
def get_failures(settings, session_factory, resources, monkeypatch):
    monkeypatch.setenv("ANAUME_HOME", str(settings.home))
    monkeypatch.setattr(diagnostics, "Resources", lambda: resources)
    monkeypatch.setattr(diagnostics, "check_compiled", lambda _: None)  # which takes seconds
    return lambda: {name: message for name, has_passed, message in Diagnostics().run_checks() if not has_passed}


def test_a_healthy_installation_passes_every_check(settings, session_factory):
    result = run_anaume("doctor", home=settings.home)
    assert (result.returncode, result.stdout.count(b"ok  ")) == (0, 8)


def test_missing_data_is_named_and_not_built(tmp_path):
    result = run_anaume("doctor", home=tmp_path, ANAUME_CACHE=str(tmp_path / "cache"))
    assert (result.returncode, result.stdout.count(b"anaume prepare")) == (1, 2)
    assert not (tmp_path / "cache").exists()


def test_each_fault_comes_with_its_remedy(get_failures, settings, lms, embedded_queue, queue, monkeypatch):
    assert get_failures() == {}
    (settings.home / "session.key").chmod(0o644)
    monkeypatch.setenv("ANAUME_PUBLIC_URL", lms.url)
    monkeypatch.setenv("ANAUME_REDIS_URL", embedded_queue.url)
    monkeypatch.setattr(diagnostics, "time", SimpleNamespace(time=lambda: time.time() - 90))
    remedies = {"Keys": "chmod 600", "URL": "check the DNS name", "Queue": "anaume worker", "Clock": "NTP"}
    assert {name: remedies[name] in message for name, message in get_failures().items()} == dict.fromkeys(
        remedies, True
    )


@pytest.mark.parametrize("name", ["lexicon", "starter-inventories", "kana", "kanji"])
def test_a_damaged_cache_names_the_directory_to_delete(tmp_path, resources, name):
    damaged = Resources(cache=tmp_path)
    for directory in resources.cache.iterdir():
        if directory != resources.compiled_directories[name] and directory.is_dir():
            (tmp_path / directory.name).symlink_to(directory)
    damaged.compiled_directories[name].mkdir()
    for path in resources.compiled_directories[name].iterdir():
        with path.open("rb") as source_file:
            (damaged.compiled_directories[name] / path.name).write_bytes(source_file.read(path.stat().st_size // 50))
    with pytest.raises(ResourceError, match=f"{name}-.* is damaged.*anaume prepare"):
        list(generate("あめが ふって、【運転】が できない。", Options(kinds=("orthography",)), damaged))


def test_a_locked_database_returns_503_for_writes_until_it_is_unlocked(
    settings, session_factory, queue, lms, monkeypatch
):
    monkeypatch.setattr(database, "LOCK_TIMEOUT_MS", 100)
    teacher = BrowserClient(create_app(settings, database.open_database(settings), queue), lms).launch()
    bank = teacher.submit_text("水を【飲む】。")
    locking_connection = sqlite3.connect(settings.home / "anaume.sqlite")
    locking_connection.execute("BEGIN IMMEDIATE")
    assert (teacher.post(f"{bank}/title", title="新").status_code, teacher.client.get(bank).status_code) == (503, 200)
    locking_connection.close()
    assert teacher.post(f"{bank}/title", title="新").status_code == 303
