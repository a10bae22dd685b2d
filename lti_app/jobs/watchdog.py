"""Distinguishes a worker that hangs from one that is only starved of CPU time."""

import time
from contextlib import suppress

import psutil

# A worker that uses less than this fraction of its timeout as CPU time, while it is not runnable, makes no progress.
_MIN_CPU_FRACTION = 0.02
# One sample says nothing about a longer interval, in which this process may have been suspended too.
_MAX_SAMPLE_SECONDS = 2.0


class Watchdog:
    """A timeout for one process. Time that the process spends waiting for a CPU does not count."""

    def __init__(self, pid: int, timeout: float) -> None:
        self._process = psutil.Process(pid)
        self.reset(timeout)

    def reset(self, timeout: float) -> None:
        """Restart the timer after a heartbeat. The next heartbeat is due within `timeout` seconds."""
        self._timeout = timeout
        self._cpu_seconds_at_reset = self._read_cpu_seconds()
        self._cpu_seconds_at_progress = self._cpu_seconds_at_reset.get(self._process.pid, 0.0)
        self._blocked_seconds = 0.0
        self._sampled_at = time.monotonic()

    def has_expired(self) -> bool:
        """Take a sample, and return whether a thread's CPU time or the process's blocked time exceeds the timeout."""
        cpu_seconds = self._read_cpu_seconds()
        previous_sample_at = self._sampled_at
        self._sampled_at = time.monotonic()
        # Only the main thread's CPU time is progress: timer threads also run while it is blocked.
        main_cpu_seconds = cpu_seconds.get(self._process.pid, 0.0)
        if main_cpu_seconds - self._cpu_seconds_at_progress >= _MIN_CPU_FRACTION * self._timeout:
            self._cpu_seconds_at_progress = main_cpu_seconds
            self._blocked_seconds = 0.0
        elif not any(map(_is_runnable, cpu_seconds)):
            self._blocked_seconds += min(self._sampled_at - previous_sample_at, _MAX_SAMPLE_SECONDS)
        # By thread, since the sum for the process grows with the number of cores that the model uses.
        used_seconds = [total - self._cpu_seconds_at_reset.get(thread, 0.0) for thread, total in cpu_seconds.items()]
        return max([self._blocked_seconds, *used_seconds]) >= self._timeout

    def _read_cpu_seconds(self) -> dict[int, float]:
        """Return the CPU time by thread id. The main thread's id is the pid."""
        with suppress(psutil.NoSuchProcess):
            return {thread.id: thread.user_time + thread.system_time for thread in self._process.threads()}
        return {}


def _is_runnable(thread_id: int) -> bool:
    """Return whether the thread is running or waiting for a CPU."""
    with suppress(psutil.NoSuchProcess):
        return bool(psutil.Process(thread_id).status() == psutil.STATUS_RUNNING)
    return False
