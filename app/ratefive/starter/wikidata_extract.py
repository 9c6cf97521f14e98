"""Facts from the Wikidata extract in bokeh_sampledata, cleaned of its known slips."""

import re
import sqlite3
from contextlib import closing

from ratefive.domain import origins
from ratefive.domain.films import Facts

# The lower ID is the older Wikidata item: the film itself rather than a later cut of it.
_QUERY = "SELECT * FROM omdb LEFT JOIN tomatoes USING (ID) ORDER BY ID"
# Lists are joined with ", ", which also stands inside "Sammy Davis, Jr." and "Pixar, Inc.".
_BETWEEN_NAMES = re.compile(r", (?!(?:Jr|Sr|Inc|Ltd|LLC|II|III|IV)\.?(?:,|$))")
_NOT_NAMES = {"art director", "artistic language", "multiple languages"}
_SHORTEST_RUNTIME = 5  # minutes; the few below it are feature films entered in another unit
_LOWEST_REVENUE = 1000  # dollars; the few below it had a thousands separator read as a point


def read_extract(database: bytes) -> dict[str, Facts]:
    """Each film's facts, by IMDb id."""
    facts: dict[str, Facts] = {}
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(database)
        connection.row_factory = sqlite3.Row
        for row in connection.execute(_QUERY):
            facts.setdefault(row["imdbID"], _to_facts(row))
    return facts


def _to_facts(row: sqlite3.Row) -> Facts:
    return Facts(
        runtime=_at_least(row["Runtime"], _SHORTEST_RUNTIME),
        directors=_names(row["Director"]),
        writers=_names(row["Writer"]),
        cast=_names(row["Cast"]),
        languages=origins.languages(_names(row["Language"])),
        countries=origins.countries(_names(row["Country"])),
        studios=_names(row["Production"]),
        other_titles=(row["Title"],),
        oscars=row["Oscars"] or None,  # the counts are incomplete, so 0 only means "not recorded"
        revenue=_at_least(row["BoxOffice"], _LOWEST_REVENUE),
    )


def _names(joined: str | None) -> tuple[str, ...]:
    names = (" ".join(name.split()) for name in _BETWEEN_NAMES.split(joined or ""))
    return tuple(dict.fromkeys(name for name in names if name and name not in _NOT_NAMES))


def _at_least(value: float | None, lowest: int) -> int | None:
    return round(value) if value is not None and value >= lowest else None
