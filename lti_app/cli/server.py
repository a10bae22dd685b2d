"""`anaume serve`: the web server, the queue and the workers, started and stopped together."""

import gc
import secrets
import threading
from collections.abc import Callable
from contextlib import ExitStack

from lti_app.app import create_app
from lti_app.database import open_database
from lti_app.jobs.embedded_queue import EmbeddedQueue, require_queue_url
from lti_app.jobs.queue import JobQueue
from lti_app.jobs.supervisor import Supervisor, install_stop_handler
from lti_app.jobs.worker_process import SupervisedWorker, WorkerType
from lti_app.settings import Settings
from lti_app.web.server import create_web_server, open_listener


def run_server(
    settings: Settings, host: str, port: int, question_worker_count: int, announce: Callable[[str], None]
) -> None:
    """Run the web server, the queue and the workers until SIGINT or SIGTERM. `announce` receives the start message."""
    stop_event = install_stop_handler()
    with ExitStack() as stack:
        listener = open_listener(host, port)
        session_factory = open_database(settings)
        embedded_queue = None if settings.redis_url else stack.enter_context(EmbeddedQueue(settings))
        queue_url = embedded_queue.url if embedded_queue else require_queue_url(settings)
        queue = JobQueue(queue_url)
        worker_types: list[WorkerType] = ["questions" for _ in range(question_worker_count)]
        worker_types.append("grades")
        workers = [stack.enter_context(SupervisedWorker(worker_type, queue_url)) for worker_type in worker_types]
        supervisor = Supervisor(settings, session_factory, queue, workers, embedded_queue)
        supervisor.supervise_processes()

        sign_in_token = None if settings.public_url else secrets.token_urlsafe(24)
        app = create_app(settings, session_factory, queue, sign_in_token)
        web_server = create_web_server(app, listener, settings)
        gc.freeze()  # otherwise a full collection, which traverses every module, delays some requests
        threading.Thread(target=web_server.run, daemon=True).start()

        url = f"http://{'localhost' if host == '127.0.0.1' else host}:{listener.getsockname()[1]}"
        if sign_in_token:
            announce(f"Anaume is running. Sign in at {url}/sign-in/{sign_in_token}")
        else:
            announce(f"Anaume is running at {url}, for launches through {settings.public_url}")
        supervisor.run_until(stop_event)
