"""Writing down which films each link's account may see, and which films a library brought."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select

from ratefive.store import site_values
from ratefive.store.catalogue import NamedFilm
from ratefive.store.tables import library_films, library_items, movies


class Item(NamedTuple):
    item_id: str
    poster: str | None
    is_favourite: bool
    min_age: int | None


class Holding(NamedTuple):
    """What all links' items say of one film."""

    first_link: int
    min_age: int | None  # the strictest


def of_link(connection: Connection, link_id: int) -> dict[int, Item]:
    """By film id."""
    query = select(*library_items.c["movie_id", *Item._fields]).filter_by(connection_id=link_id)
    return {film_id: Item(*item) for film_id, *item in connection.execute(query)}


def put(connection: Connection, link_id: int, items: Mapping[int, Item]) -> None:
    remove(connection, link_id, items)
    rows = [{"movie_id": film_id, **item._asdict()} for film_id, item in items.items()]
    connection.execute(insert(library_items).values(connection_id=link_id), rows)


def remove(connection: Connection, link_id: int, film_ids: Collection[int] | None = None) -> None:
    """These films, or else all."""
    among = [] if film_ids is None else [library_items.c.movie_id.in_(film_ids)]
    connection.execute(delete(library_items).filter_by(connection_id=link_id).where(*among))
    site_values.count_up(connection, site_values.Name.LIBRARY_REVISION)


def holdings(connection: Connection, film_ids: Collection[int]) -> dict[int, Holding]:
    item = library_items.c
    query = select(item.movie_id, func.min(item.connection_id), func.max(item.min_age))
    rows = connection.execute(query.where(item.movie_id.in_(film_ids)).group_by(item.movie_id))
    return {film_id: Holding(*rest) for film_id, *rest in rows}


def films_among(connection: Connection, film_ids: Collection[int]) -> dict[int, NamedFilm]:
    return {film.id: film for film in _films(connection, movies.c.id.in_(film_ids))}


def films_lacking_an_id(connection: Connection, years: Collection[int]) -> list[NamedFilm]:
    lacks_one = movies.c.imdb_id.is_(None) | movies.c.tmdb_id.is_(None)
    return _films(connection, lacks_one, movies.c.year.in_(years))


def brought_among(connection: Connection, film_ids: Collection[int]) -> set[int]:
    film_id = library_films.c.movie_id
    return set(connection.scalars(select(film_id).where(film_id.in_(film_ids))))


def note_brought(connection: Connection, film_ids: Collection[int]) -> None:
    if film_ids:
        connection.execute(insert(library_films), [{"movie_id": each} for each in film_ids])


def _films(connection: Connection, *conditions: ColumnElement[bool]) -> list[NamedFilm]:
    query = select(*movies.c[NamedFilm._fields]).filter_by(item_noun="film").where(*conditions)
    return [NamedFilm(*row) for row in connection.execute(query.order_by(movies.c.id))]
