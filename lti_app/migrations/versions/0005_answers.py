"""The time at which each answer was chosen."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("answer", sa.Column("chosen_at_ms", sa.BigInteger(), nullable=False, server_default="0"))
