"""Just enough of every film to recognise it, which is far quicker to read than the whole."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from ratefive.store.films import titles_in_facts
from ratefive.store.tables import movies


class NamedFilm(NamedTuple):
    id: int
    title: str
    year: int | None
    imdb_id: str | None
    tmdb_id: int | None
    other_titles: tuple[str, ...]


def all_named(connection: Connection, item_noun: str) -> list[NamedFilm]:
    query = select(*(movies.c[name] for name in NamedFilm._fields))
    in_facts = titles_in_facts(connection)
    return [
        NamedFilm(film_id, title, year, imdb_id, tmdb_id, (*others, *in_facts.get(film_id, ())))
        for film_id, title, year, imdb_id, tmdb_id, others in connection.execute(
            query.where(movies.c.item_noun == item_noun).order_by(movies.c.id)
        ).all()
    ]
