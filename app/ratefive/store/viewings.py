"""Films that a visitor set out to watch."""

from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, exists, insert, select

from ratefive.domain.entries import Kind
from ratefive.store.entries import IS_CURRENT_RATING
from ratefive.store.tables import entries, viewings, visitors
from ratefive.store.visitors import find_or_create, id_of

# Not an imported "seen": a media server reports that of every film that was played to its end.
_SAID_SINCE = (
    entries.c.imported_row_id.is_(None)
    & entries.c.removal.is_(None)
    & (entries.c.kind != Kind.WATCHLIST)
    & (entries.c.given_at >= viewings.c.started_at)
)
_IS_ANSWERED = exists().where(
    entries.c.visitor_id == viewings.c.visitor_id,
    entries.c.movie_id == viewings.c.movie_id,
    IS_CURRENT_RATING | _SAID_SINCE,
)
# Built once: the rate and picks pages run it, and building takes longer than running.
_UNANSWERED = (
    select(viewings.c.movie_id)
    .join(visitors)
    .where(visitors.c.key == bindparam("key"), ~_IS_ANSWERED)
    .where(viewings.c.started_at.between(bindparam("first"), bindparam("last")))
    .order_by(viewings.c.started_at.desc())
)


def put(connection: Connection, key: str, film_id: int, started_at: datetime) -> None:
    remove(connection, key, film_id)
    viewing = {"visitor_id": find_or_create(connection, key), "movie_id": film_id}
    connection.execute(insert(viewings).values(**viewing, started_at=started_at))


def unanswered(connection: Connection, key: str, first: datetime, last: datetime) -> list[int]:
    """The ids of the films that were started between these times, the latest first."""
    return list(connection.scalars(_UNANSWERED, {"key": key, "first": first, "last": last}))


def remove(connection: Connection, key: str, film_id: int) -> None:
    connection.execute(delete(viewings).filter_by(visitor_id=id_of(key), movie_id=film_id))


def remove_before(connection: Connection, moment: datetime) -> None:
    connection.execute(delete(viewings).where(viewings.c.started_at < moment))


def erase(connection: Connection, key: str) -> None:
    connection.execute(delete(viewings).filter_by(visitor_id=id_of(key)))
