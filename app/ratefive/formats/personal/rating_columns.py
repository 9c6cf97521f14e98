"""Which column of a plain table has the person's own ratings."""

import re
from collections.abc import Collection

from ratefive.domain.errors import BadInputError
from ratefive.domain.personal import Hints, Question
from ratefive.formats.personal.loose_rows import Table
from ratefive.formats.personal.scales import is_rating
from ratefive.formats.personal.sources import TOPS
from ratefive.formats.tables import Layout

_QUESTION = "column"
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


def names_ratings(layout: Layout) -> bool:
    return any(_RATING.fullmatch(column) for column in layout.columns if column)


def rating_column(table: Table, taken: Collection[str], hints: Hints) -> str:
    """Empty if there is none. `taken` are the columns that are known to hold something else."""
    if _QUESTION in hints:
        return _hinted(table.layout, hints[_QUESTION])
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
    return Question(_QUESTION, "Which column has your own ratings?", choices).answer(hints)
