"""Criticker's table. Scores run from 0 to 100, though some people use only 0 to 10."""

from ratefive.entries import Kind
from ratefive.formats.personal.drafts import Draft, Reading
from ratefive.formats.personal.loose_rows import Table
from ratefive.formats.tables import Layout, Row
from ratefive.personal import Hints


def recognises(layout: Layout) -> bool:
    return layout.has("Score", "Film Name", "IMDB ID")


def read(table: Table, hints: Hints) -> Reading:
    score = table.column("Score")

    def draft(row: Row) -> Draft:
        return Draft(
            row.line,
            row.text("Film Name"),
            year=row.text("Year"),
            imdb_id=row.text("IMDB ID"),
            rating=row.text(score),
            date=row.text("Date Rated"),
            is_film="/tv/" not in row.text("URL"),
        )

    return Reading("Criticker", table.drafts(draft), (10, 100), Kind.SEEN, zero_is_a_rating=True)
