"""What a linked account says about a film, and when that replaces what it said before.

Which entries count is still decided by `precedence.py`. This only keeps one row for each film.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from ratefive.domain.connections import ServerFilm
from ratefive.domain.entries import Kind
from ratefive.domain.personal import PersonalRow

_WEAKEST_FIRST = (Kind.WATCHLIST, Kind.SEEN, Kind.RATED)
_UNDATED = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Statement:
    said: PersonalRow
    item_id: str | None = None  # the copy on a media server that it is about


def statement_on(copy: ServerFilm, source: str) -> Statement | None:
    if copy.stars:
        kind, date = Kind.RATED, copy.rated_at  # a rewatch doesn't make old stars new
    elif copy.is_watched:
        kind, date = Kind.SEEN, copy.watched_at
    elif copy.is_favourite:
        kind, date = Kind.WATCHLIST, None
    else:
        return None
    said = PersonalRow(
        0,
        copy.title,
        kind,
        copy.stars,
        copy.year,
        imdb_id=copy.imdb_id,
        tmdb_id=copy.tmdb_id,
        date=date,
        source=source,
    )
    return Statement(said, copy.item_id)


def strongest(statements: Iterable[Statement]) -> Statement | None:
    """Among a film's copies: stars before seen, and then the latest."""
    return max(statements, key=_weight, default=None)


def replacement(old: Statement, new: Statement, *, can_correct: bool) -> Statement | None:
    """What the row should say from now on, or None if it stays as it is.

    `can_correct` means that the copy which `old` is about is still on the server, so that to say
    less is a correction. A deleted copy, or an entry that has left a feed, corrects nothing.
    """
    was, now = old.said, replace(new.said, position=old.said.position)
    if not can_correct and _weight(new) < _weight(old):
        return None
    if (now.kind, now.stars) == (was.kind, was.stars) and _weight(new) <= _weight(old):
        return None if new.item_id == old.item_id else replace(old, item_id=new.item_id)
    if now.kind is was.kind and not now.date and can_correct and new.item_id == old.item_id:
        now = replace(now, date=datetime.now(UTC))  # the stars have changed since the last sync
    return replace(new, said=now)


def says_less(new: Statement, old: Statement) -> bool:
    return _weight(new)[0] < _weight(old)[0]


def is_in(export: Iterable[PersonalRow], entry: PersonalRow) -> bool:
    """Whether Letterboxd's export was made after this diary entry, and knows as much."""
    own = [row for row in export if (row.title, row.year) == (entry.title, entry.year)]
    dates = [row.date for row in own if row.date and row.kind in (Kind.RATED, Kind.SEEN)]
    is_later = bool(entry.date and dates and max(dates) >= entry.date)
    return is_later and (not entry.stars or any(row.stars for row in own))


def _weight(statement: Statement) -> tuple[int, datetime]:
    return _WEAKEST_FIRST.index(statement.said.kind), statement.said.date or _UNDATED
