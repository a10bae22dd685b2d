"""Parameter types and helpers shared by the administration commands."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from lti_app.settings import Settings

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

ROW_ID = click.IntRange(1, 2**31 - 1)

yes_option = click.option("--yes", is_flag=True, help="Do not ask.")


@contextmanager
def open_db_session(*, require_current_schema: bool = False) -> Iterator[Session]:
    from lti_app.database import open_database
    from lti_app.services.admin.stale_copies import remove_stale_copies

    settings = Settings.from_environment()
    with open_database(settings, require_current_schema=require_current_schema)() as database:
        remove_stale_copies(settings)  # an erasure must not miss a copy of the database
        yield database


def confirm(prompt: str, yes: bool) -> None:
    if not yes:
        click.confirm(prompt, abort=True, err=True)
