"""Each visitor's last visit."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    # Nobody's last visit is known, so everyone starts at the upgrade.
    now = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}"
    op.add_column(
        "visitors", sa.Column("last_visit_at", sa.DateTime(), nullable=False, server_default=now)
    )
