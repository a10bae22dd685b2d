"""A backup or a restore that gets SIGKILL leaves no copy of the database or the keys."""

import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import func, select

from lti_app.models import Student
from lti_app.services.admin import backups
from lti_app.services.admin.stale_copies import remove_stale_copies
from lti_app.temporary_files import write_atomically
from tests.support import classroom
from tests.support.server import Server, build_environment, run_anaume, wait_until

KILLING_SCRIPT = """
import os, signal, sys, zipfile
from lti_app.cli import main
from lti_app.services.admin import backups

def kill_after(function):
    def call_and_kill(*arguments, **options):
        function(*arguments, **options)
        os.kill(os.getpid(), signal.SIGKILL)
    return call_and_kill

{setup}
{function} = kill_after({function})
main()
"""
WITHOUT_TMPFILE = "os.O_TMPFILE = os.O_DIRECTORY"  # as a kernel that does not know the flag reads it


def run_until_killed(settings, function, *arguments, setup=""):
    command = [sys.executable, "-c", KILLING_SCRIPT.format(function=function, setup=setup), *arguments]
    environment = build_environment(settings.home, ANAUME_DATABASE_URL=settings.database_url or "")
    assert subprocess.run(command, env=environment).returncode == -signal.SIGKILL


def list_data_files(*directories):
    """Return the non-empty files in `directories`, except the live database and the registry of temporary files."""
    paths = (path for directory in directories for path in directory.rglob("*") if path.is_file())
    live_paths = {*directories[0].glob("anaume.sqlite*"), directories[0] / "drafts.json"}
    return {path for path in paths if path.stat().st_size and path not in live_paths}


@pytest.fixture
def backup_file(settings, database, publish_quiz, create_browser, tmp_path_factory):
    classroom.Student(create_browser(), publish_quiz(), name="山田").complete_attempt("正1")
    path = tmp_path_factory.mktemp("backups") / "backup.zip"
    backups.create_backup(database, settings, path)
    return path


@pytest.mark.storage
def test_a_killed_backup_or_restore_leaves_no_file(settings, database, backup_file):
    expected_files = list_data_files(settings.home, backup_file.parent)
    expected_backup = backup_file.read_bytes()
    run_until_killed(settings, "zipfile.ZipFile.write", "backup", backup_file)
    assert list_data_files(settings.home, backup_file.parent) == expected_files
    run_until_killed(settings, "backups._copy_rows", "restore", backup_file, "--yes")
    assert list_data_files(settings.home, backup_file.parent) == expected_files
    assert backup_file.read_bytes() == expected_backup
    assert database.scalar(select(Student.name)) == "山田"


@pytest.mark.parametrize(
    ("function", "setup", "next_step"),
    [
        ("os.link", "", "erasure"),
        ("zipfile.ZipFile.close", WITHOUT_TMPFILE, "backup"),
        ("os.link", "", "start"),
    ],
)
def test_a_named_temporary_file_is_removed_by_the_next_command(
    settings, database, backup_file, function, setup, next_step
):
    run_until_killed(settings, function, "backup", backup_file, setup=setup)
    [temp_path] = set(backup_file.parent.iterdir()) - {backup_file}
    if next_step == "erasure":
        assert run_anaume("student", "remove", "21", "--platform=1", "--yes", home=settings.home).returncode == 0
    elif next_step == "backup":
        backups.create_backup(database, settings, settings.home / "other.zip")
    else:
        with Server(settings.home, "--workers=0"):
            wait_until(lambda: not temp_path.exists(), 30)
    assert list(backup_file.parent.iterdir()) == [backup_file]


def test_the_temporary_file_of_a_running_backup_is_kept(settings, monkeypatch):
    monkeypatch.setattr("os.O_TMPFILE", 0)
    with write_atomically(settings.home / "backup.zip", settings) as temp_path:
        temp_path.write(b"complete")
        remove_stale_copies(settings)
    assert (settings.home / "backup.zip").read_bytes() == b"complete"


def test_the_released_versions_copies_are_removed_and_similar_directories_are_kept(settings, database, backup_file):
    home = settings.home
    output_directory = backup_file.parent
    key = (home / "lti-key.pem").read_bytes()
    stale_copies = {
        home / "tmpab_12345/anaume.sqlite": b"rows",
        home / "tmpab_12345/lti-key.pem": key,
        home / ".draft-ab_12345/draft": key,
        output_directory / "tmpab_12345/anaume.sqlite": b"rows",
        output_directory / "tmpab_12345/anaume.sqlite-wal": b"rows",
        output_directory / ".draft-ab_12345/draft": backup_file.read_bytes()[:1000],
    }
    unrelated_files = {
        output_directory / "tmpunrelate/notes.txt": b"notes",
        output_directory / "tmpotherhom/anaume.sqlite": b"rows",
        output_directory / "tmpotherhom/lti-key.pem": key,
        output_directory / "tmp-copy/anaume.sqlite": b"rows",
        output_directory / ".draft-anexport/draft": b"<quiz>",
    }
    for path, content in (stale_copies | unrelated_files).items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    backups.create_backup(database, settings, backup_file)
    assert {path for path in stale_copies | unrelated_files if path.exists()} == set(unrelated_files)


def test_a_released_backup_in_wal_mode_is_migrated_without_a_named_file(settings, database, tmp_path_factory):
    directory = tmp_path_factory.mktemp("released")
    with closing(sqlite3.connect(directory / "anaume.sqlite")) as connection:
        connection.executescript((Path(__file__).parents[1] / "released/database-0002.sql").read_text())
        connection.execute("PRAGMA journal_mode = WAL")
        [expected_count] = connection.execute("SELECT count(*) FROM student").fetchone()
    with zipfile.ZipFile(directory / "backup.zip", "w") as archive:
        archive.write(directory / "anaume.sqlite", "anaume.sqlite")
    expected_files = list_data_files(settings.home)
    run_until_killed(settings, "backups._copy_rows", "restore", directory / "backup.zip", "--yes")
    assert list_data_files(settings.home) == expected_files
    backups.restore_backup(database, settings, directory / "backup.zip")
    assert database.scalar(select(func.count(Student.id))) == expected_count > 0
