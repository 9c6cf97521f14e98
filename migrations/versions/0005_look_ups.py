"""When each film was last asked about, and the searches that found nothing.

No film counts as asked about yet, so the next update mends empty and older descriptions.
"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "answers",
        sa.Column("movie_id", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("answered_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["movie_id"], ["movies.id"], name=op.f("fk_answers_movie_id")),
        sa.PrimaryKeyConstraint("movie_id", "source", name=op.f("pk_answers")),
    )
    op.create_table(
        "failed_searches",
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("times", sa.Integer(), nullable=False),
        sa.Column("last_day", sa.Date(), nullable=False),
        sa.PrimaryKeyConstraint("text", name=op.f("pk_failed_searches")),
    )
