"""The main loops of `anaume serve` and `anaume worker`: restarting processes and running periodic tasks."""

import logging
import signal
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta

from redis import RedisError

from lti_app.database import SessionFactory, open_database
from lti_app.errors import SettingsError
from lti_app.jobs.embedded_queue import EmbeddedQueue, require_queue_url
from lti_app.jobs.queue import JobQueue
from lti_app.jobs.worker_process import SupervisedWorker, WorkerType
from lti_app.services.admin import retention
from lti_app.services.admin.stale_copies import remove_stale_copies
from lti_app.services.quizzes import attempts
from lti_app.settings import Settings

logger = logging.getLogger(__name__)

_POLL_INTERVAL_SECONDS = 1
_PURGE_INTERVAL_SECONDS = 300
_STALE_AFTER = timedelta(seconds=15)


def install_stop_handler() -> threading.Event:
    """Return an event that is set on SIGINT, SIGTERM or SIGHUP."""
    stop_event = threading.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal_number != signal.SIGHUP or signal.getsignal(signal_number) != signal.SIG_IGN:  # nohup ignores SIGHUP
            signal.signal(signal_number, lambda *_: stop_event.set())
    return stop_event


class Supervisor:
    def __init__(
        self,
        settings: Settings,
        session_factory: SessionFactory,
        queue: JobQueue,
        workers: Sequence[SupervisedWorker],
        embedded_queue: EmbeddedQueue | None,
    ) -> None:
        self._settings = settings
        self._session_factory = session_factory
        self._queue = queue
        self._workers = workers
        self._embedded_queue = embedded_queue
        self._has_restarted_process = True  # after a start or a restart, even a recent job may be lost
        self._next_purge_at = 0.0
        self._last_errors: dict[str, str] = {}

    def run_until(self, stop_event: threading.Event) -> None:
        """Run until `stop_event` is set. Database tasks have their own thread, so that a lock delays no restart."""

        def run_periodically(*tasks: Callable[[], None]) -> None:
            while not stop_event.wait(_POLL_INTERVAL_SECONDS):
                for task in tasks:
                    self._run_task(task)

        database_tasks = self._recover_lost_work, self._submit_overdue_attempts, self._purge_expired_data
        threading.Thread(target=run_periodically, args=database_tasks, daemon=True).start()
        threading.Thread(target=self._remove_stale_copies_until, args=(stop_event,), daemon=True).start()
        run_periodically(self.supervise_processes)

    def supervise_processes(self) -> None:
        restarted = [worker.restart_if_lost() for worker in self._workers]
        if (self._embedded_queue and self._embedded_queue.restart_if_dead()) or any(restarted):
            self._has_restarted_process = True
        self._queue.publish_liveness(worker.worker_type for worker in self._workers if not worker.is_failing)

    def _run_task(self, task: Callable[[], None]) -> None:
        """Run `task` and log its error, so that the other tasks still run and the next iteration retries it."""
        name = task.__name__.strip("_").replace("_", " ")
        try:
            task()
        except Exception as error:
            if self._last_errors.get(name) != str(error):  # log a repeated error only once
                logger.warning("Could not %s: %s", name, error)
            self._last_errors[name] = str(error)
        else:
            self._last_errors.pop(name, None)

    def _remove_stale_copies_until(self, stop_event: threading.Event) -> None:
        """Loop in a separate thread, because a backup's temporary file may be on an unresponsive network volume."""
        while not stop_event.is_set():
            self._run_task(self._remove_stale_copies)
            stop_event.wait(_PURGE_INTERVAL_SECONDS)

    def _remove_stale_copies(self) -> None:
        remove_stale_copies(self._settings)

    def _recover_lost_work(self) -> None:
        stale_after = timedelta(0) if self._has_restarted_process else _STALE_AFTER
        self._has_restarted_process = False
        with self._session_factory() as database:
            self._queue.recover(database, stale_after)

    def _submit_overdue_attempts(self) -> None:
        with self._session_factory() as database:
            attempts.submit_all_overdue(database)

    def _purge_expired_data(self) -> None:
        if time.monotonic() >= self._next_purge_at:
            self._next_purge_at = time.monotonic() + _PURGE_INTERVAL_SECONDS
            with self._session_factory() as database:
                retention.purge_expired(database, self._settings.retention)


def run_worker(settings: Settings, worker_type: WorkerType) -> None:
    """Run one additional worker, and restart it when it exits or hangs. Only the server recovers lost work."""
    stop_event = install_stop_handler()
    queue = JobQueue(require_queue_url(settings))
    if worker_type != "corpus":
        open_database(settings)  # fail early if the database is unusable
    with SupervisedWorker(worker_type) as worker:
        while not stop_event.wait(_POLL_INTERVAL_SECONDS):
            worker.restart_if_lost()
            try:
                queue.publish_liveness([] if worker.is_failing else [worker_type])
            except RedisError:  # an embedded queue has a new URL after each start of its server
                with suppress(SettingsError):
                    queue = JobQueue(require_queue_url(settings))
