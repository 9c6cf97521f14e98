"""A plain table's years of release. Without them, a remake is taken for the original."""

import re
from collections.abc import Collection
from datetime import UTC, datetime

from ratefive.formats.personal.loose_rows import Table
from ratefive.formats.tables import Row

_NAMES = (
    "Year|Release year|Year released|Year of release|Original publication year|Yr"
    "|Jahr|Année|Año|Anno|Ano|Jaar"
)
_RELEASE_DATE = ("Release date", "Released")
_NOT_OF_RELEASE = re.compile(r"watch|seen|view|rated|added|logged|bought|id$|votes")
_YEAR = re.compile(r"\(?(?:18[89]|19\d|20\d)\d(?:[.,]0+)?\)?")
_YEAR_WITHIN = re.compile(r"\b\d{4}\b")
_SHORT_YEAR = re.compile(r"['’]?(\d\d|[1-9])")  # a spreadsheet drops the zero of "05"


def year_column(table: Table, taken: Collection[str], *, may_guess: bool) -> str:
    """By its name, or else by its values. `taken` are known to hold something else."""
    named = table.column(_NAMES)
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
