"""Alembic's entry point. `lti_app.database` runs it with an open connection."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
