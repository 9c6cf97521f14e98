"""Entries of different kinds stand side by side, and a removal is an entry of its own."""

from itertools import groupby

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("entries", sa.Column("removal", sa.JSON(), nullable=True))
    op.add_column(
        "entries", sa.Column("counts", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column(
        "imported_rows", sa.Column("ruled_out", sa.JSON(), nullable=False, server_default="[]")
    )
    with op.batch_alter_table("profiles") as profiles:
        profiles.add_column(sa.Column("import_id", sa.Integer(), nullable=True))
        profiles.create_foreign_key(
            op.f("fk_profiles_import_id"), "imports", ["import_id"], ["id"], ondelete="CASCADE"
        )

    # Until now only a film's newest entry counted.
    op.execute(
        "UPDATE entries SET counts = TRUE WHERE id IN"
        " (SELECT max(id) FROM entries GROUP BY visitor_id, movie_id)"
    )
    _enter_rows("'known', 'overruled'")
    # A film stays seen when it is put on the watchlist, or dismissed.
    op.execute(
        "UPDATE entries SET counts = TRUE WHERE id IN (SELECT min(seen.id) FROM entries AS seen"
        " JOIN entries AS top ON top.visitor_id = seen.visitor_id AND top.movie_id = seen.movie_id"
        " WHERE seen.kind = 'seen' AND top.counts AND top.kind IN ('watchlist', 'dismissed')"
        " GROUP BY seen.visitor_id, seen.movie_id)"
    )
    _enter_rows("'removed'")
    _enter_removals()


def _enter_rows(outcomes: str) -> None:
    """Every matched row has an entry now, also one that doesn't count."""
    op.execute(
        "INSERT INTO entries (visitor_id, movie_id, kind, stars, given_at, source, imported_row_id)"
        " SELECT visitor_id, movie_id, kind, stars, coalesce(date, imported_at), source, r.id"
        " FROM imported_rows AS r JOIN imports ON imports.id = r.import_id"
        f" WHERE outcome IN ({outcomes}) ORDER BY r.id"
    )


def _enter_removals() -> None:
    """Their time wasn't kept, so each gets that of the last import that it took back."""
    connection = op.get_bind()
    query = sa.text(
        "SELECT e.visitor_id, e.movie_id, e.kind, e.id, e.stars, imported_at FROM entries AS e"
        " JOIN imported_rows AS r ON r.id = e.imported_row_id"
        " JOIN imports ON imports.id = r.import_id WHERE outcome = 'removed' ORDER BY 1, 2, 3"
    ).columns(imported_at=sa.DateTime())
    entries = sa.Table("entries", sa.MetaData(), autoload_with=connection)
    for (visitor_id, movie_id, kind), rows in groupby(
        connection.execute(query).all(), lambda row: row[:3]
    ):
        *_, ids, stars, times = zip(*rows, strict=True)
        removal = entries.insert().values(
            visitor_id=visitor_id,
            movie_id=movie_id,
            kind=kind,
            stars=stars[-1],
            given_at=max(times),
            source="site",
            removal=[ids, list(set(stars))],
        )
        connection.execute(removal)
