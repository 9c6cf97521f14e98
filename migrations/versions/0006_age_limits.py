"""The age that a visitor's films must suit. Nobody has set one yet."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("visitors", sa.Column("age_limit", sa.Integer()))
