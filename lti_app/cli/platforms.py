"""Commands that register, list and remove LMSs."""

from typing import Any

import click

from lti_app.cli.common import ROW_ID, confirm, open_db_session, yes_option
from lti_app.settings import Settings


@click.group()
def platform() -> None:
    """The LMSs that may open Anaume."""


@platform.command()
def invite() -> None:
    """Print a link with which one Moodle or Canvas registers itself."""
    from lti_app.services.platforms import registration

    settings = Settings.from_environment()
    with open_db_session() as database:
        click.echo(f"{_get_public_origin(settings)}/lti/register?invitation={registration.create_invitation(database)}")
    days = registration.INVITATION_TTL.days
    click.echo(f"Paste it into the LMS's form for dynamic registration. It works once, within {days} days.", err=True)


@platform.command()
@click.option("--issuer", required=True, help="Moodle calls it the platform ID.")
@click.option("--client-id", required=True)
@click.option("--auth-url", required=True, help="Where authentication requests go.")
@click.option("--token-url", required=True, help="Where access tokens come from.")
@click.option("--token-audience", help="The audience of token requests, if it is not the token URL, as in Brightspace.")
@click.option("--jwks-url", required=True, help="The LMS's public key set.")
@click.option("--deployment-id", "deployment_ids", multiple=True, help="May be repeated.")
@click.option("--any-deployment/--listed-deployments", default=None, help="Whether to admit new deployment ids.")
@click.option("--lms-url", "lms_urls", multiple=True, help="A further site of the LMS, such as a Canvas's own domain.")
def add(**registration_fields: Any) -> None:
    """Register an LMS by hand, or update it and add deployments."""
    from lti_app.lti.registration import Registration
    from lti_app.services.platforms.registration import register_platform

    settings = Settings.from_environment()
    with open_db_session() as database:
        registered = register_platform(database, Registration(**registration_fields))
    click.echo(f"Registered {registered.issuer} with client id {registered.client_id}. Give the LMS these:")
    for label, path in {"Login URL": "login", "Tool and redirect URL": "launch", "Public key set": "jwks"}.items():
        click.echo(f"  {label + ':':<23}{_get_public_origin(settings)}/lti/{path}")


@platform.command("list")
def list_platforms() -> None:
    """Show each LMS with its number."""
    from lti_app.lti.origins import get_platform_origins
    from lti_app.services.platforms import registration

    with open_db_session() as database:
        rows = registration.list_platforms(database)
        for row in rows:
            deployments = [deployment.lms_id for deployment in row.deployments]
            if row.any_deployment:
                deployments.append("any new one")
            click.echo(f"{row.id}: {row.issuer}, client id {row.client_id}")
            click.echo(f"   deployments: {', '.join(deployments)}\n   sites: {', '.join(get_platform_origins(row))}")
            click.echo(f"   --auth-url {row.auth_url} --token-url {row.token_url} --jwks-url {row.jwks_url}")
            if row.token_audience:
                click.echo(f"   --token-audience {row.token_audience}")
    if not rows:
        click.echo("No LMS is registered. Run `anaume platform invite`.", err=True)


@platform.command()
@click.argument("number", type=ROW_ID)
@yes_option
def remove(number: int, yes: bool) -> None:
    """Erase the LMS with that NUMBER, and all its courses, questions and results."""
    from lti_app.models import Platform
    from lti_app.services.admin import lookup, retention

    with open_db_session() as database:
        row = lookup.find_row(database, Platform, number)
        course_count = len(lookup.list_courses(database, row))
        confirm(f"Erase {row.issuer} ({row.client_id}) and its {course_count} courses?", yes)
        retention.erase_rows(database, row)
    click.echo("Erased.")


def _get_public_origin(settings: Settings) -> str:
    return settings.public_url or "http://localhost:8000"
