"""Which columns of a plain table have the person's own ratings, and the years of release."""

import re
from collections.abc import Collection
from datetime import UTC, datetime

from ratefive.domain.errors import BadInputError
from ratefive.domain.personal import Hints, Question
from ratefive.formats.personal.loose_rows import Table
from ratefive.formats.personal.scales import is_rating
from ratefive.formats.personal.sources import TOPS
from ratefive.formats.tables import Layout, Row

_RATING_QUESTION = "column"
_NONE = "none"
# All against the simplified name, so "Rating (1-10)" is "rating110" and "/10" is "10".
_RATING = re.compile(
    r"(?P<own>my|your|user|personal)?(?:movie|film|book)?"
    r"(?:(?P<sure>rating|score|stars|starrating|grade|bewertung|nota|voto|puntuación)s?"
    r"|marks?|note|rated|rate|points)?"
    r"(?:(?:outof|of|[01](?:to)?|05)??(?P<top>4|5|6|10|20|100))?"
)
_CROWD = re.compile(r"imdb|tmdb|meta|rotten|tomato|^rt|critic|audience|average|avg|letterboxd")
_OTHER_NUMBER = re.compile(
    r"^(?:no|nr|n|row|line|item|entry|age|day|month|week|yr|unnamed\d*)?$|id$|index|num|pos|rank"
    r"|order|time|min(?!e)|length|duration|hours|count|votes|watch|views|plays|price|cost"
    r"|oscars|awards|season|episode|pages|year|date|priority"
)
_YEAR_NAMES = (
    "Year|Release year|Year released|Year of release|Original publication year|Yr"
    "|Jahr|Année|Año|Anno|Ano|Jaar"
)
_RELEASE_DATE = ("Release date", "Released")
_NOT_OF_RELEASE = re.compile(r"watch|seen|view|rated|added|logged|bought|id$|votes")
_YEAR = re.compile(r"\(?(?:18[89]|19\d|20\d)\d(?:[.,]0+)?\)?")
_YEAR_WITHIN = re.compile(r"\b\d{4}\b")
_SHORT_YEAR = re.compile(r"['’]?(\d\d|[1-9])")  # a spreadsheet drops the zero of "05"


def names_ratings(layout: Layout) -> bool:
    return any(_RATING.fullmatch(column) for column in layout.columns if column)


def rating_column(table: Table, taken: Collection[str], hints: Hints) -> str:
    """Empty if there is none. `taken` are the columns that are known to hold something else."""
    if _RATING_QUESTION in hints:
        return _hinted(table.layout, hints[_RATING_QUESTION])
    numeric = [each for each in table.columns_of(is_rating) if each not in taken]
    named = _named(table, numeric)
    if own := [each[0] for each in named if each["own"]]:
        return own[0] if len(own) == 1 else _ask(table.layout, own, hints)
    names = [each[0] for each in named]
    others = [
        each
        for each in numeric
        if not (_RATING.fullmatch(each) or _OTHER_NUMBER.search(each))
        and not (names and _CROWD.search(each))
    ]
    if len(names) > 1 or others:
        return _ask(table.layout, [*names, *others], hints)
    return names[0] if names else ""


def tops_of(column: str) -> tuple[int, ...]:
    """What its ratings may be out of. The header may say."""
    named = _RATING.fullmatch(column)
    return (int(named["top"]),) if named and named["top"] else TOPS


def _named(table: Table, numeric: Collection[str]) -> list[re.Match[str]]:
    """A name isn't enough: "Note" may hold words, "Rated" an age, and "Stars" the cast."""
    columns = dict.fromkeys(filter(None, table.layout.columns))
    if "rating" in columns:
        columns.pop("rating10", None)  # Letterboxd's pair, which is read as one column
    found = list(filter(None, map(_RATING.fullmatch, columns)))
    sure = [each for each in found if each["sure"]]
    fitting = [
        each
        for each in found
        if each[0] in numeric or (each["sure"] and (each["own"] or not table.sample(each[0])))
    ]
    return fitting or sure


def _hinted(layout: Layout, name: str) -> str:
    if name.lower() == _NONE:
        return ""
    if (position := layout.position(name)) is None:
        raise BadInputError(f"{layout.file_name} has no column called {name}; name one of its own.")
    return layout.columns[position]


def _ask(layout: Layout, columns: list[str], hints: Hints) -> str:
    choices = {name: layout.describe(name) for name in columns} | {_NONE: "None of them"}
    return Question(_RATING_QUESTION, "Which column has your own ratings?", choices).answer(hints)


def year_column(table: Table, taken: Collection[str], *, may_guess: bool) -> str:
    """By its name, or else by its values. `taken` are known to hold something else."""
    named = table.column(_YEAR_NAMES)
    if named or not may_guess:
        return named
    found = [
        column
        for column in table.columns_of(_YEAR.fullmatch)
        if column not in taken and not _NOT_OF_RELEASE.search(column)
    ]
    # Of two, the earlier: a film is made before it is watched.
    return min(found, key=lambda column: _middle(table.sample(column)), default=named)


def year_in(row: Row, column: str) -> str:
    if short := _SHORT_YEAR.fullmatch(row.text(column)):
        latest = datetime.now(UTC).year + 1
        return str(latest - (latest - int(short[1])) % 100)
    return row.text(column) or _year_within(" ".join(map(row.text, _RELEASE_DATE)))


def _year_within(text: str) -> str:
    return found[0] if (found := _YEAR_WITHIN.search(text)) else ""


def _middle(values: list[str]) -> str:
    return sorted(map(_year_within, values))[len(values) // 2]
