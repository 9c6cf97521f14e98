"""IMDb's ratings and watchlist: until 2017, until 2024, and with `Original Title` since."""

from ratefive.entries import Kind
from ratefive.formats.personal.drafts import Draft, Reading
from ratefive.formats.personal.kinds import is_film_type, kind_named_by
from ratefive.formats.personal.loose_rows import Table
from ratefive.formats.tables import Layout, Row
from ratefive.personal import Hints

_RATING = ("Your Rating", "You rated")


def recognises(layout: Layout) -> bool:
    is_rated = any(map(layout.has, _RATING))
    if layout.has("Const"):
        return is_rated or layout.has("Position", "Created")
    return is_rated and layout.has("Title", "Title Type")


def read(table: Table, hints: Hints) -> Reading:
    imdb_id, title, year = map(table.column, ("Const", "Title", "Year"))
    rating = table.column(*_RATING)

    def draft(row: Row) -> Draft:
        return Draft(
            row.line,
            row.text(title),
            other_title=row.text("Original Title"),
            year=row.text(year),
            imdb_id=row.text(imdb_id),
            rating=row.text(rating),
            date=row.text("Date Rated") or row.text("Created"),
            is_film=is_film_type(row.text("Title Type")),
        )

    unrated = Kind.SEEN
    if table.layout.has("Position"):
        unrated = kind_named_by(table.layout.file_name) or Kind.WATCHLIST
    return Reading("IMDb", table.drafts(draft), (10,), unrated)
