"""A worker as a child process, which is restarted when it exits or hangs."""

import logging
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Literal, Self

from lti_app.jobs.watchdog import Watchdog

logger = logging.getLogger(__name__)

WorkerType = Literal["questions", "grades", "corpus"]

_STARTUP_TIMEOUT = 300  # seconds; allows for a cold disk cache and for compiling data
_RESTART_DELAY = 5  # seconds, after a failed start

_heartbeat_fd: int | None = None  # in the child: the write end of the pipe to its supervisor


class SupervisedWorker:
    """A worker process. It exits when its standard input closes, so it ends even if its supervisor is killed."""

    def __init__(self, worker_type: WorkerType, queue_url: str | None = None) -> None:
        self.worker_type = worker_type
        self.is_failing = False  # the last process ended before its first heartbeat
        self._environment = os.environ | ({"ANAUME_REDIS_URL": queue_url} if queue_url else {})
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def restart_if_lost(self) -> bool:
        """Restart the process if it has exited or its watchdog has expired. Return whether it was restarted."""
        self._read_heartbeats()
        exit_status = self._process.poll()
        if exit_status is None and not self._watchdog.has_expired():
            return False
        self.is_failing = not self._was_ready
        if self.is_failing and time.monotonic() < self._started_at + _RESTART_DELAY:
            return False
        reason = "hangs" if exit_status is None else f"ended with status {exit_status}"
        logger.warning("The worker for %s %s. Starting another.", self.worker_type, reason)
        self._stop()
        self._start()
        return True

    def _start(self) -> None:
        self._heartbeat_fd, write_fd = os.pipe()
        os.set_blocking(self._heartbeat_fd, False)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "lti_app", "worker", "--supervised", self.worker_type, str(write_fd)],
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            env=self._environment,
            pass_fds=[write_fd],
            start_new_session=True,  # only the supervisor receives Ctrl-C, and it stops its children in order
        )
        os.close(write_fd)
        self._started_at = time.monotonic()
        self._was_ready = False
        self._watchdog = Watchdog(self._process.pid, _STARTUP_TIMEOUT)

    def _read_heartbeats(self) -> None:
        with suppress(BlockingIOError):
            if timeouts := os.read(self._heartbeat_fd, 2**20).split():
                self._watchdog.reset(int(timeouts[-1]))
                self._was_ready = True
                self.is_failing = False

    def _stop(self) -> None:
        # The current step need not finish, because the database stores the job's progress.
        self._process.kill()
        self._process.communicate()
        os.close(self._heartbeat_fd)


def connect_to_supervisor(heartbeat_fd: int) -> None:
    """In the child, send heartbeats to `heartbeat_fd` from now on, and exit when the supervisor does."""

    def exit_on_stdin_eof() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    global _heartbeat_fd
    _heartbeat_fd = heartbeat_fd
    threading.Thread(target=exit_on_stdin_eof, daemon=True).start()


def send_heartbeat(timeout_seconds: float) -> None:
    """Report progress. The worker is killed if it then computes or blocks for `timeout_seconds` without a report."""
    if _heartbeat_fd is not None:
        os.write(_heartbeat_fd, b"%d\n" % timeout_seconds)
