"""Writing down which films each link's account may see, and which films a library brought."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from ratefive.store import site_values
from ratefive.store.tables import library_films, library_items


class Item(NamedTuple):
    item_id: str
    poster: str | None
    is_favourite: bool


def of_link(connection: Connection, link_id: int) -> dict[int, Item]:
    """By film id."""
    query = select(library_items.c["movie_id", *Item._fields]).filter_by(connection_id=link_id)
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


def brought_films(connection: Connection) -> set[int]:
    return set(connection.scalars(select(library_films.c.movie_id)))


def note_brought(connection: Connection, film_ids: Collection[int]) -> None:
    if film_ids:
        connection.execute(insert(library_films), [{"movie_id": each} for each in film_ids])
