"""Writing down which films each link's account may see, and which films a library brought."""

from collections.abc import Collection, Mapping

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select

from ratefive.store import site_values
from ratefive.store.catalogue import NamedFilm
from ratefive.store.library import Item
from ratefive.store.tables import library_films, library_items, movies


def put(connection: Connection, link_id: int, items: Mapping[int, Item]) -> None:
    remove(connection, link_id, items)
    said = ("item_id", "poster", "is_favourite", "min_age")
    rows = [
        {"movie_id": film_id, **{name: getattr(item, name) for name in said}}
        for film_id, item in items.items()
    ]
    connection.execute(insert(library_items).values(connection_id=link_id), rows)


def remove(connection: Connection, link_id: int, film_ids: Collection[int] | None = None) -> None:
    """These films, or else all."""
    among = [] if film_ids is None else [library_items.c.movie_id.in_(film_ids)]
    connection.execute(delete(library_items).filter_by(connection_id=link_id).where(*among))
    site_values.count_up(connection, site_values.Name.LIBRARY_REVISION)


def held_first_by(connection: Connection, link_id: int, film_ids: Collection[int]) -> list[int]:
    """Those of these films that this link holds, and no earlier one does."""
    item = library_items.c
    query = select(item.movie_id).where(item.movie_id.in_(film_ids)).group_by(item.movie_id)
    return list(connection.scalars(query.having(func.min(item.connection_id) == link_id)))


def films_among(connection: Connection, film_ids: Collection[int]) -> dict[int, NamedFilm]:
    return {film.id: film for film in _films(connection, movies.c.id.in_(film_ids))}


def films_lacking_an_id(connection: Connection, years: Collection[int]) -> list[NamedFilm]:
    lacks_one = movies.c.imdb_id.is_(None) | movies.c.tmdb_id.is_(None)
    return _films(connection, lacks_one, movies.c.year.in_(years))


def note_brought(connection: Connection, film_ids: Collection[int]) -> None:
    connection.execute(insert(library_films), [{"movie_id": each} for each in film_ids])


def _films(connection: Connection, *conditions: ColumnElement[bool]) -> list[NamedFilm]:
    query = select(*movies.c[NamedFilm._fields]).filter_by(item_noun="film").where(*conditions)
    return [NamedFilm(*row) for row in connection.execute(query.order_by(movies.c.id))]
