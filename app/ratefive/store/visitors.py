"""Visitors and their entries. Whatever takes a visitor's key reaches only that visitor's rows."""

from datetime import UTC, datetime
from functools import cache

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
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


def current_entries(
    connection: Connection, key: str, only_film: int | None = None
) -> dict[int, Entry]:
    """The entry that counts for each film, by film id."""
    query = select(entries).where(_owned_by(key)).order_by(entries.c.id)
    if only_film is not None:
        query = query.filter_by(movie_id=only_film)
    return {
        film_id: Entry(Kind(kind), stars, entry_id, film_id, given_at, source)
        for entry_id, _, film_id, kind, stars, given_at, source, _ in connection.execute(query)
    }


def add_entry(connection: Connection, key: str, film_id: int, answer: Answer) -> int:
    place = {"visitor_id": find_or_create(connection, key), "movie_id": film_id}
    # One step of undo is offered, so changing one's mind all day takes no more room.
    earlier = select(entries.c.id).filter_by(**place, source=SITE).order_by(entries.c.id.desc())
    connection.execute(delete(entries).where(entries.c.id.in_(earlier.offset(1))))
    added = insert(entries).values(
        **place, kind=answer.kind, stars=answer.stars, given_at=datetime.now(UTC), source=SITE
    )
    return int(connection.execute(added.returning(entries.c.id)).scalar_one())


def delete_entry(connection: Connection, key: str, entry_id: int) -> int | None:
    """Returns the film that the entry was about, if the visitor had such an entry."""
    if not 0 < entry_id <= LARGEST_ID:
        return None
    query = delete(entries).where(_owned_by(key), entries.c.id == entry_id)
    film_id: int | None = connection.scalar(query.returning(entries.c.movie_id))
    return film_id


def delete_entries_for(connection: Connection, key: str, film_id: int) -> None:
    connection.execute(delete(entries).where(_owned_by(key), entries.c.movie_id == film_id))


def delete_all_entries(connection: Connection, key: str) -> None:
    connection.execute(delete(entries).where(_owned_by(key)))
    connection.execute(delete(imports).where(imports.c.visitor_id == id_of(key)))


def all_ratings(connection: Connection, item_noun: str) -> list[tuple[int, int, float]]:
    """Everyone's current ratings, as (visitor id, film id, stars)."""
    columns = (entries.c.visitor_id, entries.c.movie_id, entries.c.stars)
    query = (
        select(*columns)
        .join(movies)
        .where(is_current_rating(), movies.c.item_noun == item_noun)
        .order_by(*columns)
    )
    return [(row.visitor_id, row.movie_id, row.stars) for row in connection.execute(query)]


def rated_films(connection: Connection, key: str, item_noun: str) -> list[int]:
    return list(connection.scalars(_rated_films_query(), {"key": key, "noun": item_noun}))


@cache  # building it takes several times as long as running it
def _rated_films_query() -> Select[int]:
    query = select(entries.c.movie_id).join(movies).join(visitors).order_by(entries.c.id)
    is_theirs = visitors.c.key == bindparam("key")
    return query.where(is_theirs, is_current_rating(), movies.c.item_noun == bindparam("noun"))


def count_raters_and_ratings(connection: Connection) -> tuple[int, int]:
    query = select(func.count(entries.c.visitor_id.distinct()), func.count())
    raters, ratings = connection.execute(query.where(is_current_rating())).one()
    return raters, ratings


def find(connection: Connection, key: str) -> int | None:
    found: int | None = connection.scalar(select(visitors.c.id).filter_by(key=key))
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
    added = insert(visitors).values(key=key, created_at=datetime.now(UTC))
    return int(connection.execute(added.returning(visitors.c.id)).scalar_one())


def id_of(key: str) -> ColumnElement[int]:
    return select(visitors.c.id).filter_by(key=key).scalar_subquery()


def _owned_by(key: str) -> ColumnElement[bool]:
    return entries.c.visitor_id == id_of(key)


def is_current_rating() -> ColumnElement[bool]:
    newer = entries.alias()
    return (entries.c.kind == Kind.RATED) & ~exists().where(
        newer.c.visitor_id == entries.c.visitor_id,
        newer.c.movie_id == entries.c.movie_id,
        newer.c.id > entries.c.id,
    )
