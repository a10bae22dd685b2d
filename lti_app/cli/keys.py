"""Commands that manage the keys with which this server signs LTI messages."""

import click

from lti_app.settings import Settings


@click.group()
def keys() -> None:
    """The key with which Anaume signs for LMSs."""


@keys.command()
@click.option(
    "--now", "immediately", is_flag=True, help="For a key that has leaked: withdraw all earlier ones at once."
)
def rotate(immediately: bool) -> None:
    """Publish a new key. It signs after an hour, and the old one stays published for a week more."""
    from lti_app import keys

    settings = Settings.from_environment()
    keys.rotate_key(settings, immediately=immediately)
    click.echo(f"Published: {', '.join(key['kid'] for key in keys.get_public_keys(settings))}")
