"""Movie nights, and who has joined them."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "nights",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("token", sa.Text(), nullable=False, unique=True),
        _owner("host_id", "visitors.id"),
        sa.Column("steering", sa.JSON(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "seats",
        sa.Column("id", sa.Integer(), primary_key=True),
        _owner("night_id", "nights.id"),
        _owner("visitor_id", "visitors.id"),
        sa.Column("name", sa.Text(), nullable=False),
        sa.UniqueConstraint("visitor_id", "night_id"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_nights_host_id"), "nights", ["host_id"])
    op.create_index(op.f("ix_seats_night_id"), "seats", ["night_id"])


def _owner(name: str, target: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer(), sa.ForeignKey(target, ondelete="CASCADE"), nullable=False)
