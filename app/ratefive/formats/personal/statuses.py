"""A plain table's column that says whether each film has been watched."""

import re
from dataclasses import dataclass

from ratefive.entries import Kind
from ratefive.formats.personal.loose_rows import Table
from ratefive.formats.tables import Row

_STATUS = "Status"
_TICKED = ("Watched", "Seen", "Viewed", "Seen it", "Watched it")
_NOT_YET = re.compile(
    r"no?|nope|nein|non|not\b.*|never.*|false|0|[-–—☐❌]|\[ ?\]|un(?:seen|watched|read|viewed)"
    r"|.*(?:watch|wish) ?list.*|.*\bto[ -]?(?:watch|see|read|do)\b.*|.*\blater"
    r"|(?:plan|queue|want|wish|pending|backlog|upcoming|someday|maybe|soon|next|interested).*",
    re.IGNORECASE,
)
_DONE = re.compile(r"(?:re-?)?watched|seen|viewed|read|done|completed?|finished", re.IGNORECASE)
_DATE = re.compile(r"\d\d")


@dataclass(frozen=True)
class Statuses:
    column: str
    blank: Kind | None

    def kind(self, row: Row) -> Kind | None:
        if not (text := row.text(self.column)):
            return self.blank
        if _NOT_YET.fullmatch(text):
            return Kind.WATCHLIST
        # A status can be anything, such as "Owned".
        return Kind.SEEN if self.column != _STATUS or _DONE.fullmatch(text) else None


def find_statuses(table: Table) -> Statuses:
    """In a column of ticks a blank means "not yet"; in one of dates it may be a lost date."""
    column = table.column(_STATUS, *_TICKED)
    values = table.sample(column)
    if column == _STATUS:
        is_ticked = bool(values) and all(map(_DONE.fullmatch, values))
    else:
        is_ticked = not any(map(_DATE.search, values))
    return Statuses(column, Kind.WATCHLIST if is_ticked else None)
