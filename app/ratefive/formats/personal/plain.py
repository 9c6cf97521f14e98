"""Any other table with a title or an id, such as a person's own spreadsheet."""

import re

from ratefive.entries import Kind
from ratefive.errors import BadInputError
from ratefive.formats.cells import parse_id
from ratefive.formats.personal.drafts import Draft, Reading
from ratefive.formats.personal.kinds import is_film_type, kind_named_by
from ratefive.formats.personal.loose_rows import Table
from ratefive.formats.personal.scales import TOPS
from ratefive.formats.tables import Layout, Row
from ratefive.personal import Hints, Question, UnreadableRow

# Each list has the likeliest name first.
_TITLE = (
    *("Title", "Film title", "Movie title", "Film name", "Movie name", "Film", "Movie", "Book"),
    *("Name", "Title (Year)", "Titel", "Titre", "Título", "Titulo", "Titolo", "Original title"),
)
_YEAR = ("Year", "Release year", "Year released", "Jahr", "Année", "Año", "Anno", "Ano", "Jaar")
_RELEASE_DATE = ("Release date", "Released")
_IMDB_ID = ("IMDb id", "Const", "tconst")
_MAY_HOLD_IMDB_ID = ("IMDb", "IMDb URL", "IMDb link", "id", "Movie id", "URL", "Link")
_TMDB_ID = ("TMDB id", "TMDB")
_DATE = (
    *("Watched date", "Date watched", "Watched on", "Watched at", "Last watched", "Date seen"),
    *("Date rated", "Rated at", "Date", "Datum", "Timestamp", "Watched"),
)
_TYPE = ("Title type", "Media type", "Type")
_STATUS = ("Status", "Watched", "Seen")
_PERSON = ("User id", "User")
# Against the simplified name, so "Rating (1-10)" is "rating110".
_RATING = re.compile(
    r"(?P<own>my|your|user|personal)?"
    r"(?:rating|score|stars|starrating|grade|bewertung|nota|voto|puntuación)s?"
    r"(?:(?:outof|of|[01](?:to)?|05)??(?P<top>5|10|20|100))?"
)
_NOT_YET = re.compile(r"no?|not .*|false|0|un.*|watch ?list|.*to (?:watch|see)", re.IGNORECASE)
_SUMMARY = re.compile(r"(?:(?:grand )?totals?|sum|average):?", re.IGNORECASE)
_IMDB_ID_WITHIN = re.compile(r"\btt\d{7,9}\b")
_YEAR_WITHIN = re.compile(r"\b\d{4}\b")


def names_films(layout: Layout) -> bool:
    return any(map(layout.has, (*_TITLE, *_IMDB_ID, *_TMDB_ID, "MovieLens id", "Movie id")))


def has_ratings(layout: Layout) -> bool:
    may_name_films = names_films(layout) or any(map(layout.has, _MAY_HOLD_IMDB_ID))
    return may_name_films and bool(_rating_columns(layout))


def read(table: Table, hints: Hints) -> Reading:
    layout = table.layout
    title, year, imdb_id, tmdb_id, date, title_type, person = (
        table.column(*names) for names in (_TITLE, _YEAR, _IMDB_ID, _TMDB_ID, _DATE, _TYPE, _PERSON)
    )
    released, status = table.column(*_RELEASE_DATE), table.column(*_STATUS)
    links = [column for column in _MAY_HOLD_IMDB_ID if layout.has(column)]
    # Beside titles, "movieId" may be anyone's numbering.
    movielens_id = table.column("MovieLens id", *([] if layout.has(title) else ["Movie id"]))
    rating = table.column(_chosen_rating_column(layout, hints))
    people: set[str] = set()

    def draft(row: Row) -> Draft | UnreadableRow:
        if _SUMMARY.fullmatch(row.text(title)):
            return UnreadableRow(row.line, row.text(title), "It sums up the rows above it.")
        if row.text(person):
            people.add(parse_id(row.text(person)))
        if len(people) > 1:
            raise BadInputError(
                f"{layout.file_name} has the ratings of several people; keep one person's rows."
            )
        linked = _first(_IMDB_ID_WITHIN, " ".join(map(row.text, links)))
        return Draft(
            row.line,
            row.text(title),
            other_title=row.text("Original title"),
            year=row.text(year) or _first(_YEAR_WITHIN, row.text(released)),
            imdb_id=row.text(imdb_id) or linked,
            tmdb_id=row.text(tmdb_id),
            movielens_id="" if row.text(movielens_id) == linked else row.text(movielens_id),
            rating=row.text(rating) or _out_of_ten(row),
            date=row.text(date),
            kind=Kind.WATCHLIST if _NOT_YET.fullmatch(row.text(status)) else None,
            is_film=is_film_type(row.text(title_type)),
        )

    named = _RATING.fullmatch(rating)
    tops = (int(named["top"]),) if named and named["top"] else TOPS
    unrated = kind_named_by(layout.file_name)
    drafts = table.drafts(draft)
    return Reading("a table", drafts, tops, unrated, zero_is_a_rating=None, has_listed_titles=True)


def _rating_columns(layout: Layout) -> list[str]:
    """Only the person's own, where the names tell those from a crowd's."""
    found = [named for column in layout.columns if (named := _RATING.fullmatch(column))]
    names = [named[0] for named in found if named["own"]] or [named[0] for named in found]
    return ["rating"] if set(names) == {"rating", "rating10"} else list(dict.fromkeys(names))


def _chosen_rating_column(layout: Layout, hints: Hints) -> str:
    names = _rating_columns(layout) or ["rating"]
    if len(names) == 1:
        return names[0]
    choices = {name: f"The column “{name}”" for name in names}
    return Question("column", "Which column has your own ratings?", choices).answer(hints)


def _out_of_ten(row: Row) -> str:
    """A file made for Letterboxd may have `Rating10` beside `Rating`, and fill either."""
    return row.text("Rating10") and f"{row.text('Rating10')}/10"


def _first(pattern: re.Pattern[str], text: str) -> str:
    return found[0] if (found := pattern.search(text)) else ""
