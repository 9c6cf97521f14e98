"""Visitors: guests and members alike. Each has a secret key."""

from collections.abc import Iterable
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, update

from ratefive.domain.entries import Answer, Kind, answer
from ratefive.store.tables import entries, movies, visitors

# Built once: most requests run it, and building takes longer than running.
_ID = select(visitors.c.id).where(visitors.c.key == bindparam("key"))
IS_CURRENT_RATING = (entries.c.kind == Kind.RATED) & entries.c.counts
THEIRS = entries.c.visitor_id == (
    select(visitors.c.id).where(visitors.c.key == bindparam("key")).scalar_subquery()
)
AMONG = entries.c.movie_id.in_(bindparam("films", expanding=True))
_ANSWERS = (
    select(entries.c.movie_id, entries.c.kind, entries.c.stars)
    .where(THEIRS, entries.c.counts)
    .order_by(entries.c.given_at, entries.c.id)
)
_SOME_ANSWERS = _ANSWERS.where(AMONG)


def current_answers(
    connection: Connection, key: str, among: Iterable[int] | None = None
) -> dict[int, Answer]:
    """For all films or for a few, by film id, the oldest first."""
    if among is None:
        rows = connection.execute(_ANSWERS, {"key": key}).all()
    else:
        rows = connection.execute(_SOME_ANSWERS, {"key": key, "films": list(among)}).all()
    found: dict[int, Answer] = {}
    for film_id, kind, stars in rows:
        said = answer(kind, stars)
        found[film_id] = found[film_id].joined(said) if film_id in found else said
    return found


def all_ratings(connection: Connection, item_noun: str) -> list[tuple[int, int, float]]:
    """Everyone's current ratings, as (visitor id, film id, stars)."""
    columns = (entries.c.visitor_id, entries.c.movie_id, entries.c.stars)
    query = (
        select(*columns)
        .join(movies)
        .where(IS_CURRENT_RATING, movies.c.item_noun == item_noun)
        .order_by(*columns)
    )
    return [(row.visitor_id, row.movie_id, row.stars) for row in connection.execute(query)]


def count_raters_and_ratings(connection: Connection) -> tuple[int, int]:
    query = select(func.count(entries.c.visitor_id.distinct()), func.count())
    raters, ratings = connection.execute(query.where(IS_CURRENT_RATING)).one()
    return raters, ratings


def find(connection: Connection, key: str) -> int | None:
    found: int | None = connection.scalar(_ID, {"key": key})
    return found


def created_at(connection: Connection, key: str) -> datetime | None:
    found: datetime | None = connection.scalar(select(visitors.c.created_at).filter_by(key=key))
    return found


def change_key(connection: Connection, visitor_id: int, key: str) -> None:
    connection.execute(update(visitors).filter_by(id=visitor_id).values(key=key))


def delete_visitor(connection: Connection, visitor_id: int) -> None:
    """Foreign keys take all that is theirs along."""
    connection.execute(delete(visitors).filter_by(id=visitor_id))


def find_or_create(connection: Connection, key: str) -> int:
    if (found := find(connection, key)) is not None:
        return found
    now = datetime.now(UTC)
    added = insert(visitors).values(key=key, created_at=now, last_visit_at=now)
    return int(connection.execute(added.returning(visitors.c.id)).scalar_one())


def id_of(key: str) -> ColumnElement[int]:
    return select(visitors.c.id).filter_by(key=key).scalar_subquery()
