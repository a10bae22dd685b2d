import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from lti_app.jobs.watchdog import Watchdog
from tests.support.server import wait_until

TIMEOUT = 0.5
BUSY_LOOP = "while True: pass"


@pytest.fixture
def start_process():
    with ExitStack() as stack:

        def start(code):
            command = [sys.executable, "-S", "-c", f"import threading, time\nprint(flush=True)\n{code}"]
            process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            stack.callback(process.kill)
            process.stdout.readline()
            return process

        yield start


@pytest.mark.parametrize(
    "code",
    [
        BUSY_LOOP,
        "threading.Event().wait()",
        "while True: time.sleep(0.2)",
        f"threading.Thread(target=exec, args=[{BUSY_LOOP!r}]).start()\nthreading.Event().wait()",
    ],
    ids=["spinning", "blocked", "polling", "spinning_in_another_thread"],
)
def test_a_process_that_hangs_expires_until_it_reports_progress(start_process, code):
    watchdog = Watchdog(start_process(code).pid, TIMEOUT)
    assert not watchdog.has_expired()
    wait_until(watchdog.has_expired, 60)
    watchdog.reset(TIMEOUT)
    assert not watchdog.has_expired()


def test_a_starved_process_does_not_expire(start_process):
    starved = start_process(BUSY_LOOP)
    competitor = start_process(BUSY_LOOP)
    for process in (starved, competitor):
        os.sched_setaffinity(process.pid, {min(os.sched_getaffinity(0))})
    os.setpriority(os.PRIO_PROCESS, starved.pid, 19)
    watchdog = Watchdog(starved.pid, TIMEOUT)
    for _ in range(15):
        time.sleep(TIMEOUT / 5)
        assert not watchdog.has_expired()


def test_a_stopped_process_expires(start_process):
    process = start_process(BUSY_LOOP)
    process.send_signal(signal.SIGSTOP)
    assert wait_until(Watchdog(process.pid, TIMEOUT).has_expired, 60)
