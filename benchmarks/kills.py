"""Injects 50 faults at random times while jobs run and grades are sent. Checks that nothing is lost or duplicated.

python -m benchmarks.kills
"""

import random
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import requests

from benchmarks.classroom import QUESTION_COUNT, complete_quiz, publish_quiz
from benchmarks.common import load_marked_lines
from generator.options import Options
from generator.pipeline import generate
from generator.resources import Resources
from lti_app.jobs.queue import JobQueue
from tests.support.lms import Lms
from tests.support.server import LocalTeacher, Server, summarize_outcome, wait_until

FAULT_COUNT = 50
LINES = load_marked_lines()[:40]


def inject_fault(server: Server, fault: str) -> None:
    if fault == "web process":
        server.kill_and_start()
    elif fault == "queue's data":
        JobQueue((server.home / "queue-url").read_text()).connection.flushall()
    else:
        server.find_child({"worker": "questions", "grades' worker": "grades", "queue": "valkey"}[fault]).kill()


def measure(server: Server, lms: Lms, expected_outcomes: list) -> None:
    rng = random.Random(0)
    recovery_times = defaultdict(list)
    expected_scores = {}
    job_matches = []
    item = publish_quiz(server, lms, requests.Session())
    teacher = LocalTeacher(server)
    bank_url = teacher.submit_text(LINES)
    for index in range(FAULT_COUNT):
        time.sleep(rng.random())
        if teacher.is_finished(bank_url):
            job_matches.append(teacher.list_outcomes() == expected_outcomes)
            bank_url = teacher.submit_text(LINES)
        expected_scores[f"s{index}"] = complete_quiz(server, lms, item, f"s{index}"), QUESTION_COUNT
        fault = rng.choice(["worker", "web process", "queue", "queue's data", "grades' worker"])
        inject_fault(server, fault)
        start_time = time.perf_counter()
        question_count = teacher.count_pending_questions(bank_url)
        # Wait for more questions than one job slice gives, so that the job has been enqueued again.
        wait_until(
            lambda bank_url=bank_url, question_count=question_count: (
                teacher.count_pending_questions(bank_url) > question_count + 5 or teacher.is_finished(bank_url)
            )
        )
        recovery_times[fault].append(time.perf_counter() - start_time)
    wait_until(lambda: teacher.is_finished(bank_url))
    job_matches.append(teacher.list_outcomes() == expected_outcomes)
    with suppress(AssertionError):
        wait_until(lambda: lms.services.get_scores() == expected_scores, 60)
    for fault, durations in sorted(recovery_times.items()):
        median = statistics.median(durations)
        print(f"{fault}: {len(durations)} times; six more questions after {median:.0f} s, at most {max(durations):.0f}")
    print(f"{sum(job_matches)} of {len(job_matches)} jobs gave exactly the questions of an undisturbed run")
    scores = lms.services.get_scores()
    delivered_count = sum(scores.get(user) == score for user, score in expected_scores.items())
    print(f"{delivered_count} of {len(expected_scores)} grades arrived")


if __name__ == "__main__":
    fault_free_outcomes = sorted(map(summarize_outcome, generate("\n".join(LINES), Options(), Resources())))
    with tempfile.TemporaryDirectory() as directory, Lms() as running_lms, Server(Path(directory)) as running_server:
        running_server.register(running_lms)
        measure(running_server, running_lms, fault_free_outcomes)
