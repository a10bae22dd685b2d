import os
import re
import signal
import subprocess
import sys
import time

import psutil
import requests

from generator.model import Skipped
from lti_app.services.authoring.archive_files import decode_archive


def build_environment(home, **settings):
    """Return a subprocess's environment, which inherits the caller's cache but no database, queue or public URL."""
    inherited = {name: value for name, value in os.environ.items() if not re.match("ANAUME_(.*URL|RETENTION)", name)}
    return inherited | {"ANAUME_HOME": str(home)} | settings


def run_anaume(*arguments, home, stdin=b"", **settings):
    command = [sys.executable, "-m", "lti_app", *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, capture_output=True, env=build_environment(home, **settings), timeout=300
    )


def wait_until(condition, seconds=120):
    """Poll `condition` for at most `seconds`, and return its first true result."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"the condition was still false after {seconds} seconds"
        time.sleep(0.1)
    return result


class Server:
    """`anaume serve` as a real process. It keeps its port when it is started again."""

    def __init__(self, home, *arguments, **settings):
        self.home = home
        self.port = 0
        self._arguments = arguments
        self._settings = settings

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "lti_app", "serve", f"--port={self.port}", *self._arguments],
            env=build_environment(self.home, **self._settings),
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self.sign_in_link = re.search(r"http://[^\s,]+", self.process.stdout.readline())[0]
        self.url = self.sign_in_link.partition("/sign-in")[0]
        self.port = int(self.url.rpartition(":")[2])

    def run_command(self, *arguments, **settings):
        return run_anaume(*arguments, home=self.home, **self._settings | settings)

    def register(self, lms):
        options = [f"--{name.replace('_', '-')}={value}" for name, value in lms.get_registration().items()]
        assert self.run_command("platform", "add", *options, "--deployment-id=1").returncode == 0
        lms.register_tool_url(self.url)

    def list_children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def find_child(self, name):
        """Wait for and return the child process with `name` (valkey, questions or grades) in its command line."""

        def find_running_child():
            running = (child for child in self.list_children() if child.status() != psutil.STATUS_ZOMBIE)
            return next((child for child in running if name in " ".join(child.cmdline())), None)

        return wait_until(find_running_child)

    def kill_and_start(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        self.start()

    def stop(self):
        """Send SIGINT to the process group, as a terminal does for Ctrl-C, and return the exit status."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
        self.process.communicate(timeout=20)
        return self.process.returncode


class LocalTeacher:
    """An HTTP client that is signed in through the link that `server` printed."""

    def __init__(self, server):
        self.browser = requests.Session()
        self.browser.headers["Connection"] = "close"  # the server may restart before the next request
        page = self.browser.get(server.sign_in_link)
        self.home = page.url
        self._csrf_field = {"csrf_token": re.search(r'name="csrf_token" value="(.*?)"', page.text)[1]}

    def post(self, url, files=None, **fields):
        return self.browser.post(url, self._csrf_field | fields, files=files)

    def submit_text(self, lines, **fields):
        """Submit the new-bank form with `lines`, and return the bank's URL."""
        return self.post(self.home, **{"text": "\n".join(lines), "kind": "vocabulary"} | fields).url

    def count_pending_questions(self, bank_url):
        """Return the number of questions that await review in the bank at `bank_url`."""
        return int(re.search(r"(\d+) to review", self.browser.get(f"{bank_url}/news").text)[1])

    def is_finished(self, bank_url):
        return "Finished" in self.browser.get(f"{bank_url}/news").text

    def list_outcomes(self):
        """Return the sorted summaries of the latest bank's questions and skipped lines."""
        data = self.browser.get(f"{self.home}copy/course.json").content
        *_, bank = decode_archive(data).banks
        outcomes = [question.content for question in bank.questions] + [skipped for skipped, _ in bank.skipped]
        return sorted(map(summarize_outcome, outcomes))


def summarize_outcome(outcome):
    """Return the line number of `outcome`, with its code if it was skipped, otherwise its distractors and spares."""
    if isinstance(outcome, Skipped):
        return outcome.line, outcome.code
    return outcome.line, " ".join(option.text for option in (*outcome.distractors, *outcome.spares))
