"""`anaume serve` and `anaume worker` as real processes, under signals, crashes and bad settings."""

import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import requests

from generator.options import Options
from generator.pipeline import generate
from lti_app.jobs.queue import JobQueue
from tests.support.classroom import Student
from tests.support.server import LocalTeacher, Server, build_environment, run_anaume, summarize_outcome, wait_until

LINES = (Path(__file__).parents[2] / "benchmarks/data/sentences.txt").read_text("utf-8").splitlines()[:12]


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def get_health_status(server):
    return requests.get(f"{server.url}/healthz").json()["status"]


def test_ctrl_c_stops_every_child_process(server):
    children = server.list_children()
    assert (len(children), get_health_status(server)) == (3, "ok")
    assert server.find_child("valkey").net_connections("inet") == []
    assert server.stop() == 0
    assert all(map(has_ended, children))


def test_a_job_completes_after_killing_the_worker_the_queue_and_the_server_and_a_restore(server, resources, tmp_path):
    teacher = LocalTeacher(server)
    first_queue = None
    bank = teacher.submit_text(LINES)
    for fault in ("questions", "valkey", "server"):
        previous_count = teacher.count_pending_questions(bank)
        wait_until(lambda previous_count=previous_count: teacher.count_pending_questions(bank) > previous_count, 30)
        if fault == "server":
            first_queue = server.find_child("valkey")
            server.kill_and_start()
            assert server.run_command("backup", tmp_path / "busy.zip").returncode == 0
        else:
            server.find_child(fault).kill()
    previous_count = teacher.count_pending_questions(bank)
    wait_until(lambda: teacher.count_pending_questions(bank) > previous_count, 30)
    assert server.run_command("restore", tmp_path / "busy.zip", "--yes").returncode == 0
    wait_until(lambda: teacher.is_finished(bank))
    assert teacher.list_outcomes() == sorted(map(summarize_outcome, generate("\n".join(LINES), Options(), resources)))
    assert has_ended(first_queue)


def test_a_sentence_that_crashes_or_hangs_is_skipped_and_a_starved_one_is_not(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "support/faults.py", tmp_path / "sitecustomize.py")
    with Server(tmp_path / "home", PYTHONPATH=str(tmp_path)) as server:
        teacher = LocalTeacher(server)
        lines = ["【爆弾】がある。", "【学校】へ行く。", "【永遠】に続く。", "【渋滞】がひどい。"]
        bank = teacher.submit_text(lines, kind="reading")
        wait_until(lambda: teacher.is_finished(bank), 400)  # the model is loaded three times
        assert [line for line, outcome in teacher.list_outcomes() if outcome == "internal_error"] == [1, 3]
        assert teacher.count_pending_questions(bank) == 2


def test_unsent_grades_are_delivered_after_the_queue_is_flushed(settings, publish_quiz, create_browser, lms, queue):
    Student(create_browser(), publish_quiz()).complete_attempt("正1")
    queue.connection.flushall()
    with Server(settings.home, "--workers=0"):
        wait_until(lambda: lms.services.get_scores() == {"21": (1, 3)}, 30)


def test_a_full_disk_returns_503_and_loses_no_data(tmp_path):
    with Server(tmp_path, "--workers=0") as server:
        teacher = LocalTeacher(server)
        process = psutil.Process(server.process.pid)
        bank = teacher.submit_text(LINES, title="前")
        process.rlimit(psutil.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        refused = teacher.post(f"{bank}/title", title="後")
        assert (refused.status_code, "What was saved before is safe" in refused.text) == (503, True)
        process.rlimit(psutil.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert "前" in teacher.browser.get(bank).text
        assert "後" in teacher.post(f"{bank}/title", title="後").text


def test_two_servers_and_a_worker_share_postgresql_and_an_external_queue(
    tmp_path, postgres, queue, embedded_queue, lms
):
    external_settings = {"ANAUME_DATABASE_URL": postgres.create_database(), "ANAUME_REDIS_URL": embedded_queue.url}
    with (
        Server(tmp_path, "--workers=0", **external_settings) as first,
        Server(tmp_path, "--workers=0", **external_settings) as second,
    ):
        first.register(lms)
        browser = requests.Session()
        form = lms.build_launch_form(
            browser.get(lms.build_login_url(first.url), allow_redirects=False).headers["Location"]
        )
        host = {"Host": first.url.removeprefix("http://")}  # as a proxy passes it on
        launch_response = browser.post(
            f"{second.url}/lti/launch",
            form,
            headers=host | {"Cookie": format_cookie_header(browser)},
            allow_redirects=False,
        )
        assert launch_response.status_code == 303

        assert get_health_status(second) == "no worker for questions is running"
        teacher = LocalTeacher(second)
        bank = teacher.submit_text(LINES[:5])
        worker = subprocess.Popen(
            [sys.executable, "-m", "lti_app", "worker"], env=build_environment(tmp_path, **external_settings)
        )
        try:
            wait_until(lambda: teacher.count_pending_questions(bank))
            assert get_health_status(first) == "ok"
            postgres.stop()
            try:
                assert (get_health_status(first), teacher.browser.get(bank).status_code) == (
                    "the database does not answer",
                    503,
                )
                time.sleep(1.5)
            finally:
                postgres.start()
            wait_until(lambda: teacher.is_finished(bank))
            lines = [line for line, outcome in teacher.list_outcomes() if outcome != "internal_error"]
            assert lines == [1, 2, 3, 4, 5]
        finally:
            worker.kill()
            worker.wait()
        wait_until(lambda: JobQueue(embedded_queue.url).get_health_error(), 10)


def format_cookie_header(browser):
    return "; ".join(f"{name}={value}" for name, value in browser.cookies.items())


def test_a_port_in_use_is_a_clear_error(tmp_path, lms):
    refused = run_anaume("serve", "--port", lms.url.rpartition(":")[2], home=tmp_path)
    assert (refused.returncode, b"Try another --port" in refused.stderr) == (1, True)


@pytest.mark.parametrize(
    ("name", "value", "remedy"),
    [
        ("ANAUME_PUBLIC_URL", "http://anaume.example", "https://"),
        ("ANAUME_RETENTION_DAYS", "a year", "number of days"),
        ("ANAUME_DATABASE_URL", "mysql://anaume:hunter2@localhost/anaume", "postgresql://"),
        ("ANAUME_DATABASE_URL", "postgresql://anaume:hunter2@/anaume?host=/nowhere", "Check that it runs"),
        ("ANAUME_REDIS_URL", "hunter2@localhost", "redis://"),
        ("ANAUME_REDIS_URL", "unix://:hunter2@/nowhere.sock", "does not answer"),
    ],
)
def test_a_wrong_setting_names_its_remedy_and_no_password(tmp_path, name, value, remedy):
    refused = run_anaume("serve", "--port=0", home=tmp_path, **{name: value})
    stderr = refused.stderr.decode()
    assert (refused.returncode, remedy in stderr, "hunter2" in stderr, "Traceback" in stderr) == (1, True, False, False)


def test_with_a_public_url_there_is_no_sign_in_link(tmp_path):
    with Server(tmp_path, "--workers=0", ANAUME_PUBLIC_URL="https://anaume.example") as server:
        assert server.sign_in_link == server.url
        assert requests.get(f"{server.url}/sign-in/None").status_code == 401
