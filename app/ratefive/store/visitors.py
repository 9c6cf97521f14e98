"""Visitors and their entries. Whatever takes a visitor's key reaches only that visitor's rows."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache

from sqlalchemy import (
    ColumnElement,
    Connection,
    bindparam,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)

from ratefive.entries import Answer, Entry, Kind
from ratefive.store.tables import LARGEST_ID, entries, imports, movies, visitors

SITE = "site"  # the source of an entry that was given on a page


_newer = entries.alias()
_COUNTS = ~exists().where(
    _newer.c.visitor_id == entries.c.visitor_id,
    _newer.c.movie_id == entries.c.movie_id,
    _newer.c.id > entries.c.id,
)
IS_CURRENT_RATING = (entries.c.kind == Kind.RATED) & _COUNTS

# Built once: most requests run some of these, and building takes longer than running.
_ID = select(visitors.c.id).where(visitors.c.key == bindparam("key"))
_THEIRS = entries.c.visitor_id == _ID.scalar_subquery()
_ENTRIES = select(entries).where(_THEIRS).order_by(entries.c.id)
_SOME_ENTRIES = _ENTRIES.where(entries.c.movie_id.in_(bindparam("films", expanding=True)))
_ANSWERS = (
    select(entries.c.movie_id, entries.c.kind, entries.c.stars)
    .where(_THEIRS, _COUNTS)
    .order_by(entries.c.given_at, entries.c.id)
)
_RATED = (
    select(entries.c.movie_id)
    .join(movies)
    .where(_THEIRS, IS_CURRENT_RATING, movies.c.item_noun == bindparam("noun"))
)
_LATEST_RATED = _RATED.order_by(entries.c.id.desc()).limit(bindparam("most"))
_COUNT_RATED = select(func.count()).select_from(_RATED.limit(bindparam("most")).subquery())
_BEYOND_UNDO = delete(entries).where(
    entries.c.id.in_(
        select(entries.c.id)
        .filter_by(visitor_id=bindparam("visitor"), movie_id=bindparam("film"), source=SITE)
        .order_by(entries.c.id.desc())
        .offset(1)
    )
)
_ADD_ENTRY = insert(entries).returning(entries.c.id)


def current_entries(
    connection: Connection, key: str, among: Iterable[int] | None = None
) -> dict[int, Entry]:
    """The entry that counts for each film, or for each of a few, by film id."""
    if among is None:
        rows = connection.execute(_ENTRIES, {"key": key})
    else:
        rows = connection.execute(_SOME_ENTRIES, {"key": key, "films": list(among)})
    return {
        film_id: Entry(Kind(kind), stars, entry_id, film_id, given_at, source)
        for entry_id, _, film_id, kind, stars, given_at, source, _ in rows
    }


def current_answers(connection: Connection, key: str) -> dict[int, Answer]:
    """By film id, the oldest first. Several times as quick as whole entries."""
    rows = connection.execute(_ANSWERS, {"key": key}).all()
    return {film_id: _answer(kind, stars) for film_id, kind, stars in rows}


@cache
def _answer(kind: str, stars: float | None) -> Answer:
    return Answer(Kind(kind), stars)


def add_entry(connection: Connection, key: str, film_id: int, answer: Answer) -> int:
    visitor_id = find_or_create(connection, key)
    # One step of undo is offered, so changing one's mind all day takes no more room.
    connection.execute(_BEYOND_UNDO, {"visitor": visitor_id, "film": film_id})
    row = {
        "visitor_id": visitor_id,
        "movie_id": film_id,
        "kind": answer.kind,
        "stars": answer.stars,
        "given_at": datetime.now(UTC),
        "source": SITE,
    }
    return int(connection.execute(_ADD_ENTRY, row).scalar_one())


def delete_entry(connection: Connection, key: str, entry_id: int) -> int | None:
    """Returns the film that the entry was about, if the visitor had such an entry."""
    if not 0 < entry_id <= LARGEST_ID:
        return None
    query = delete(entries).where(entries.c.visitor_id == id_of(key), entries.c.id == entry_id)
    film_id: int | None = connection.scalar(query.returning(entries.c.movie_id))
    return film_id


def delete_entries_for(connection: Connection, key: str, film_id: int) -> None:
    connection.execute(
        delete(entries).where(entries.c.visitor_id == id_of(key), entries.c.movie_id == film_id)
    )


def delete_all_entries(connection: Connection, key: str) -> None:
    connection.execute(delete(entries).where(entries.c.visitor_id == id_of(key)))
    connection.execute(delete(imports).where(imports.c.visitor_id == id_of(key)))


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


def latest_rated(connection: Connection, key: str, item_noun: str, most: int) -> list[int]:
    """Film ids, the newest first."""
    return list(connection.scalars(_LATEST_RATED, {"key": key, "noun": item_noun, "most": most}))


def count_rated(connection: Connection, key: str, item_noun: str, most: int | None) -> int:
    values = {"key": key, "noun": item_noun, "most": most or LARGEST_ID}
    return int(connection.execute(_COUNT_RATED, values).scalar_one())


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
