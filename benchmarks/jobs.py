"""Generation through a real server: latency, fairness between teachers, memory, and a second worker.

python -m benchmarks.jobs
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.common import load_marked_lines, measure_seconds, remove_marks
from tests.support.server import LocalTeacher, Server, build_environment, wait_until

LINES = load_marked_lines()


class BenchmarkTeacher(LocalTeacher):
    def wait_for_text(self, bank_url: str, expected_text: str) -> None:
        """Poll the bank's updates, at the interval that the page uses, until they contain `expected_text`."""
        while expected_text not in self.browser.get(f"{bank_url}/news?room=1").text:
            time.sleep(0.4)

    def cancel_job(self, bank_url: str) -> None:
        self.post(f"{bank_url}/cancel")

    def measure_job(self, lines: list[str], expected_text: str = "Finished", **fields: object) -> float:
        self.post(f"{self.home}preview", text="\n".join(lines))
        start_time = time.perf_counter()
        bank_url = self.submit_text(lines, **fields)
        self.wait_for_text(bank_url, expected_text)
        elapsed = time.perf_counter() - start_time
        self.cancel_job(bank_url)
        return elapsed


def measure_latencies(teacher: BenchmarkTeacher) -> None:
    teacher.measure_job(["雨が降ってきたので、【傘】をさしました。"])
    first_question_times = []
    for offset in range(0, 100, 10):
        first_question_times.append(teacher.measure_job(LINES[offset : offset + 10], "<article"))
        time.sleep(1.5)  # lets the cancelled job finish its current sentence
    median = statistics.median(first_question_times)
    print(f"The first question: median {median:.1f} s, longest {max(first_question_times):.1f}")
    unmarked_lines = list(map(remove_marks, LINES))
    mixed_quiz_times = [
        teacher.measure_job(unmarked_lines[offset : offset + 30], kind="jlpt", level="N3", count=20)
        for offset in (0, 30, 60)
    ]
    print(f"A mixed quiz of 20: {', '.join(f'{elapsed:.1f}' for elapsed in mixed_quiz_times)} s")
    idle_time = teacher.measure_job(LINES[100:110])
    long_job_url = teacher.submit_text((LINES * 7)[:1000])
    wait_until(lambda: teacher.count_pending_questions(long_job_url) > 30)
    loaded_time = teacher.measure_job(LINES[100:110])
    print(f"Ten sentences: {idle_time:.1f} s alone, {loaded_time:.1f} s beside a job of 1,000")
    teacher.cancel_job(long_job_url)


def print_memory_usage(server: Server) -> None:
    for name, process in (
        ("Web process", psutil.Process(server.process.pid)),
        ("Worker", server.find_child("questions")),
        ("Grades' worker", server.find_child("grades")),
    ):
        peak = int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) * 1024
        usage = process.memory_info()
        print(
            f"{name}: {usage.rss / 1e6:.0f} MB resident, {usage.shared / 1e6:.0f} of them files; "
            f"at most {peak / 1e6:.0f}"
        )


def measure_throughput(home: Path, cores: list[int]) -> float:
    """Return the questions per second of two concurrent jobs, with one worker on each of `cores`."""
    with Server(home, "--workers=0") as server:
        command = [sys.executable, "-m", "lti_app", "worker"]
        teacher = BenchmarkTeacher(server)
        workers = [
            subprocess.Popen(["taskset", "-c", str(core), *command], env=build_environment(home)) for core in cores
        ]
        time.sleep(12)  # until they have loaded the model
        bank_urls = [teacher.submit_text(LINES[:20]) for _ in range(2)]
        elapsed = measure_seconds(lambda: [teacher.wait_for_text(bank_url, "Finished") for bank_url in bank_urls])
        for worker in workers:
            worker.terminate()
            worker.wait()
        return sum(map(teacher.count_pending_questions, bank_urls)) / elapsed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        with Server(Path(directory)) as running_server:
            measure_latencies(BenchmarkTeacher(running_server))
            print_memory_usage(running_server)
        one_worker_rate, two_worker_rate = (
            measure_throughput(Path(directory), sorted(os.sched_getaffinity(0))[:count]) for count in (1, 2)
        )
        speedup = two_worker_rate / one_worker_rate
        print(f"One worker on one core: {one_worker_rate:.2f} questions a second; two: {speedup:.2f} times that")
