"""Commands that prepare, run and check the server."""

from typing import Any

import click

from lti_app.settings import Settings


@click.command()
def prepare() -> None:
    """Download the model and compile the dictionaries now, rather than on first use."""
    from generator.resources import Resources

    Resources().prepare()


@click.command()
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--workers", default=1, show_default=True, type=click.IntRange(0, 64), help="That make questions.")
def serve(port: int, host: str, workers: int) -> None:
    """Run the web server, the queue and the workers, until Ctrl-C."""
    from lti_app.cli import server

    settings = Settings.from_environment()
    _prepare_in_subprocess()
    server.run_server(settings, host, port, workers, announce=click.echo)


@click.command()
@click.option("--supervised", type=(str, int), hidden=True)
@click.option("--corpus-only", is_flag=True, help="Count corpus shards only; needs no model or database.")
def worker(supervised: tuple[Any, int] | None, corpus_only: bool) -> None:
    """Run one more worker, which is replaced if it dies or hangs."""
    if supervised:
        from lti_app.jobs.worker_process import connect_to_supervisor

        worker_type, heartbeat_fd = supervised
        connect_to_supervisor(heartbeat_fd)  # before the slow imports, during which the supervisor may exit
        from lti_app.jobs.worker import run_worker_loop

        run_worker_loop(worker_type)
    else:
        from lti_app.jobs.supervisor import run_worker

        settings = Settings.from_environment()
        if not corpus_only:
            _prepare_in_subprocess()
        run_worker(settings, "corpus" if corpus_only else "questions")


@click.command()
def doctor() -> None:
    """Check the data, the model, the database, the queue, the keys, the clock and the URL."""
    from lti_app.cli.diagnostics import Diagnostics

    have_all_passed = True
    for name, has_passed, message in Diagnostics().run_checks():
        click.echo(f"{'ok' if has_passed else 'FAIL':<5}{name + ':':<10}{message}")
        if not has_passed:
            have_all_passed = False
    if not have_all_passed:
        raise click.exceptions.Exit(1)


def _prepare_in_subprocess() -> None:
    """Run `anaume prepare` if a resource is missing. A subprocess releases the memory that compiling needs."""
    import subprocess
    import sys

    from generator.resources import Resources

    if not Resources().list_missing():
        return
    if exit_status := subprocess.call([sys.executable, "-P", "-m", "lti_app", "prepare"]):
        raise click.exceptions.Exit(exit_status)
