"""The ratings and the wish list that movielens.org gives its members."""

from ratefive.entries import Kind
from ratefive.formats.personal.drafts import Draft, Reading
from ratefive.formats.personal.loose_rows import Table
from ratefive.formats.tables import Layout, Row
from ratefive.personal import Hints


def recognises(layout: Layout) -> bool:
    return layout.has("movie_id", "imdb_id", "average_rating")


def read(table: Table, hints: Hints) -> Reading:
    rating = table.column("rating")

    def draft(row: Row) -> Draft:
        return Draft(
            row.line,
            row.text("title"),
            imdb_id=row.text("imdb_id"),
            tmdb_id=row.text("tmdb_id"),
            movielens_id=row.text("movie_id"),
            rating=row.text(rating),
        )

    unrated = Kind.SEEN if table.layout.has(rating) else Kind.WATCHLIST
    return Reading("MovieLens", table.drafts(draft), (5,), unrated, has_listed_titles=True)
