"""Any other table with a title or an id, such as a person's own spreadsheet."""

import re

from ratefive.entries import Kind
from ratefive.errors import BadInputError
from ratefive.formats.cells import parse_id
from ratefive.formats.personal.drafts import Draft, Reading
from ratefive.formats.personal.kinds import is_film_type, kind_named_by
from ratefive.formats.personal.loose_rows import Table
from ratefive.formats.personal.rating_columns import names_ratings, rating_column, tops_of
from ratefive.formats.personal.statuses import find_statuses
from ratefive.formats.personal.years import year_column, year_in
from ratefive.formats.tables import Layout, Row
from ratefive.personal import Hints, UnreadableRow

# Each list has the likeliest name first.
_TITLE = (
    *("Title", "Film title", "Movie title", "Film name", "Movie name", "Film", "Movie", "Book"),
    *("Titles", "Films", "Movies", "Books", "Name", "Title (Year)"),
    *("Titel", "Titre", "Título", "Titulo", "Titolo", "Original title"),
)
_IMDB_ID = ("IMDb id", "Const", "tconst")
_MAY_HOLD_IMDB_ID = ("IMDb", "IMDb URL", "IMDb link", "id", "Movie id", "URL", "Link")
_TMDB_ID = ("TMDB id", "TMDB")
_DATE = (
    *("Watched date", "Date watched", "Watched on", "Watched at", "Last watched", "Date seen"),
    *("Date rated", "Rated at", "Date", "Datum", "Timestamp", "Watched"),
)
_TYPE = ("Title type", "Media type", "Type")
_PERSON = ("User id", "User", "User name", "Person", "Member", "Reviewer", "Rater", "Rated by")
_SUMMARY = re.compile(r"(?:(?:grand )?totals?|sum|average):?", re.IGNORECASE)
_IMDB_ID_WITHIN = re.compile(r"\btt\d{7,9}\b")
_ZERO = re.compile(r"0(?:[.,]0*)?(?:\s*/\s*\d+|%)?")


def names_films(layout: Layout) -> bool:
    return any(map(layout.has, (*_TITLE, *_IMDB_ID, *_TMDB_ID, "MovieLens id", "Movie id")))


def names_films_and_more(layout: Layout) -> bool:
    """Unlike a heading such as "Movies" above the header."""
    return names_films(layout) and sum(map(bool, layout.columns)) > 1


def has_ratings(layout: Layout) -> bool:
    may_name_films = names_films(layout) or any(map(layout.has, _MAY_HOLD_IMDB_ID))
    return may_name_films and names_ratings(layout)


def read(table: Table, hints: Hints) -> Reading:
    layout = table.layout
    title, imdb_id, tmdb_id, date, title_type = (
        table.column(*names) for names in (_TITLE, _IMDB_ID, _TMDB_ID, _DATE, _TYPE)
    )
    person = table.column(*_PERSON, *([] if title == "Name" else ["Name"]))
    links = [column for column in _MAY_HOLD_IMDB_ID if layout.has(column)]
    # Beside titles, "movieId" may be anyone's numbering.
    movielens_id = table.column("MovieLens id", *([] if layout.has(title) else ["Movie id"]))
    statuses = find_statuses(table)
    known = (title, "Original title", imdb_id, tmdb_id, person, statuses.column)
    year = year_column(table, table.keys(*known))
    chosen = rating_column(table, table.keys(*known, year, date), hints)
    rating = chosen and table.column(chosen)
    people: set[str] = set()

    def draft(row: Row) -> Draft | UnreadableRow:
        linked = _first(_IMDB_ID_WITHIN, " ".join(map(row.text, links)))
        released, kind = year_in(row, year), statuses.kind(row)
        is_film_named = released[:4].isdigit() or linked or row.text(imdb_id)
        if _SUMMARY.fullmatch(row.text(title)) and not is_film_named:
            return UnreadableRow(row.line, row.text(title), "It sums up the rows above it.")
        _refuse_a_second_person(people, row, person)
        stars = row.text(rating) or _out_of_ten(row) if rating else ""
        return Draft(
            row.line,
            row.text(title),
            other_title=row.text("Original title"),
            year=released,
            imdb_id=row.text(imdb_id) or linked,
            tmdb_id=row.text(tmdb_id),
            movielens_id="" if row.text(movielens_id) == linked else row.text(movielens_id),
            rating="" if kind is Kind.WATCHLIST and _ZERO.fullmatch(stars) else stars,
            date=row.text(date),
            kind=kind,
            is_film=is_film_type(row.text(title_type)),
        )

    drafts, tops = table.drafts(draft), tops_of(rating or "")
    unrated = kind_named_by(layout.file_name)
    return Reading("a table", drafts, tops, unrated, zero_is_a_rating=None, has_listed_titles=True)


def _refuse_a_second_person(people: set[str], row: Row, column: str) -> None:
    if row.text(column):
        people.add(parse_id(row.text(column)).casefold())
    if len(people) > 1:
        raise BadInputError(
            f"{row.layout.file_name} has the ratings of several people, going by its column "
            f"“{column}”; keep one person's rows, or remove that column if all are yours."
        )


def _out_of_ten(row: Row) -> str:
    """A file made for Letterboxd may have `Rating10` beside `Rating`, and fill either."""
    return row.text("Rating10") and f"{row.text('Rating10')}/10"


def _first(pattern: re.Pattern[str], text: str) -> str:
    return found[0] if (found := pattern.search(text)) else ""
