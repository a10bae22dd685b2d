"""Commands that back up, restore and erase stored data."""

from pathlib import Path

import click

from lti_app.cli.common import ROW_ID, confirm, open_db_session, yes_option
from lti_app.settings import Settings


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write the database and the keys to the zip FILE. The server may keep running."""
    from lti_app.services.admin import backups

    # Under cron a setting may be missing, and an empty database must not replace a good backup.
    with open_db_session(require_current_schema=True) as database:
        backups.create_backup(database, Settings.from_environment(), file)
    click.echo(f"Wrote {file}. It holds keys and students' results, so keep it private.", err=True)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@yes_option
def restore(file: Path, yes: bool) -> None:
    """Replace all stored data with that of the backup FILE, and pause the sending of grades."""
    from lti_app.services.admin import backups, lookup
    from lti_app.services.platforms import registration

    with open_db_session() as database:
        courses = lookup.list_courses(database)
        if courses or registration.list_platforms(database):
            confirm(f"Replace all that is here now, with its {len(courses)} courses?", yes)
        if not backups.restore_backup(database, Settings.from_environment(), file):
            click.echo("This home has signing keys already, so those of the backup were left out.", err=True)
    click.echo("Restored. Its quizzes send no grade until their teachers, or `anaume grades resume`, say so.", err=True)


@click.group()
def grades() -> None:
    """The grades on their way to LMSs."""


@grades.command()
def resume() -> None:
    """Send the grades that a restore has paused. They may replace newer ones in the LMS."""
    from lti_app.services.quizzes import grade_passback

    with open_db_session() as database:
        click.echo(f"Resumed {grade_passback.resume_grades(database)} quizzes.")


@click.group()
def course() -> None:
    """The courses that have opened Anaume."""


@course.command("list")
def list_courses() -> None:
    """Show each course with its number."""
    from lti_app.services.admin import lookup

    with open_db_session() as database:
        for row in lookup.list_courses(database):
            source = f"platform {row.deployment.platform_id}, {row.lms_id}" if row.deployment else "sign-in link"
            click.echo(f"{row.id}: {row.title} ({source})")


@course.command("remove")
@click.argument("number", type=ROW_ID)
@yes_option
def remove_course(number: int, yes: bool) -> None:
    """Erase the course with that NUMBER, with its questions, quizzes and results."""
    from lti_app.models import Course
    from lti_app.services.admin import lookup, retention

    with open_db_session() as database:
        row = lookup.find_row(database, Course, number)
        confirm(f"Erase {row.title}?", yes)
        retention.erase_rows(database, row)
    click.echo("Erased.")


@click.group()
def student() -> None:
    """The students whom Anaume knows."""


@student.command("list")
@click.argument("course_number", type=ROW_ID)
def list_students(course_number: int) -> None:
    """Show the LMS's id and the name of each student of a course."""
    from lti_app.models import Course
    from lti_app.services.admin import lookup

    with open_db_session() as database:
        for record in lookup.list_students(database, lookup.find_row(database, Course, course_number)):
            click.echo(f"{record.lms_id}: {record.name}")


@student.command("remove")
@click.argument("lms_id")
@click.option("--platform", type=ROW_ID, required=True, help="Its number in `anaume platform list`.")
@yes_option
def remove_student(lms_id: str, platform: int, yes: bool) -> None:
    """Erase a student's name, answers, scores and reports from every course of an LMS."""
    from lti_app.models import Platform
    from lti_app.services.admin import lookup, retention

    with open_db_session() as database:
        records = lookup.list_student_records(database, lookup.find_row(database, Platform, platform), lms_id)
        confirm(f"Erase {records[0].name or lms_id} from {len(records)} courses?", yes)
        retention.erase_rows(database, *records)
    click.echo("Erased. While the LMS lists them in a course, its roster brings their name back.")
