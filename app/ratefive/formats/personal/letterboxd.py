"""Letterboxd's export: a zip of tables with titles and years, and no ids that we know."""

from ratefive.entries import Kind
from ratefive.formats.bundles import Member
from ratefive.formats.personal.drafts import Draft, Reading
from ratefive.formats.personal.kinds import kind_named_by
from ratefive.formats.personal.loose_rows import Table
from ratefive.formats.tables import Layout, Row
from ratefive.personal import Hints

_WANTED = {"ratings.csv", "diary.csv", "reviews.csv", "watched.csv", "watchlist.csv"}


def wanted(files: list[Member]) -> list[Member]:
    """Only the export's root counts: `likes/`, `lists/` and `deleted/` reuse its names."""
    named = [each for each in files if each.path.name.lower() in _WANTED]
    root = min((len(each.path.parts) for each in named), default=0)
    return [each for each in named if len(each.path.parts) == root]


def recognises(layout: Layout) -> bool:
    return layout.has("Name", "Letterboxd URI") or _is_list(layout)


def read(table: Table, hints: Hints) -> Reading:
    layout = table.layout
    title, year, rating = map(table.column, ("Name", "Year", "Rating"))

    def draft(row: Row) -> Draft:
        date = row.text("Watched Date") or row.text("Date")
        return Draft(
            row.line, row.text(title), year=row.text(year), rating=row.text(rating), date=date
        )

    is_current = layout.has("Rating") and not layout.has("Watched Date")
    return Reading("Letterboxd", table.drafts(draft), (5,), _unrated(layout), is_current=is_current)


def _is_list(layout: Layout) -> bool:
    return layout.has("Position", "Name", "Year", "URL", "Description")


def _unrated(layout: Layout) -> Kind | None:
    """The watched films and the watchlist have the same columns, so only the name can tell."""
    if layout.has("Rating") or layout.has("Watched Date") or layout.file_name == "films.csv":
        return Kind.SEEN
    return None if _is_list(layout) else kind_named_by(layout.file_name)
