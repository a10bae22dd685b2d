from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from lti_app import keys
from lti_app.database import open_database
from lti_app.models import Base
from lti_app.settings import Settings


def test_the_migrations_build_the_tables_of_the_models(tmp_path):
    with open_database(Settings(home=tmp_path))() as database:
        assert compare_metadata(MigrationContext.configure(database.connection()), Base.metadata) == []


def test_the_database_and_the_secrets_are_private_and_persistent(tmp_path):
    settings = Settings(home=tmp_path)
    open_database(settings)
    assert keys.get_session_secret(settings) == keys.get_session_secret(settings)
    assert keys.get_public_keys(settings) == keys.get_public_keys(settings)
    for name in ("anaume.sqlite", "session.key", "lti-key.pem"):
        assert (tmp_path / name).stat().st_mode & 0o077 == 0
