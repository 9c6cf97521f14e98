"""The catalogue: the films that a data set lists, those added to the site, and a library's."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, select

from ratefive.store import data_sets, films, library
from ratefive.store.data_sets import DataSet
from ratefive.store.tables import movies

# The top grade of `seen` stands for a quarter of all people, and each grade below halves that.
# Any more, and these rough grades would reorder films that have large audiences.
GRADE_SEEN_BY_ALL = 11


class NamedFilm(NamedTuple):
    """Just enough of a film to recognise it, which is far quicker to read than the whole."""

    id: int
    title: str
    year: int | None
    imdb_id: str | None
    tmdb_id: int | None
    other_titles: tuple[str, ...]


@dataclass(frozen=True)
class Contents:
    films: dict[int, NamedFilm]  # also those that only an earlier data set listed
    audiences: dict[int, int]  # of the films in the catalogue
    renown: dict[int, float]  # the audience, or what its `seen` grade suggests if that is more
    last_year: int | None


def catalogue_audiences(
    connection: Connection, data_set: DataSet, *, with_private: bool = False
) -> dict[int, int]:
    """For each film in the public catalogue, how many of the data set's people rated it.

    `with_private` adds the films that are known only from a library.
    """
    added: set[int] = set()
    if data_set.item_noun == "film":
        added = films.added(connection)
        added.update(library.private_films(connection) if with_private else ())
    return dict.fromkeys(added, 0) | data_sets.audiences(connection, data_set.id)


def contents(connection: Connection, data_set: DataSet) -> Contents:
    audiences = catalogue_audiences(connection, data_set, with_private=True)
    named = {film.id: film for film in _all_named(connection, data_set.item_noun)}
    years = (year for each in audiences if (year := named[each].year))
    renown: dict[int, float] = dict(audiences)
    for film_id, grade in films.seen_grades(connection).items():
        if film_id in audiences:
            suggested = data_set.person_count * 2.0 ** (grade - GRADE_SEEN_BY_ALL)
            renown[film_id] = max(audiences[film_id], suggested)
    return Contents(named, audiences, renown, max(years, default=None))


def _all_named(connection: Connection, item_noun: str) -> list[NamedFilm]:
    query = select(*(movies.c[name] for name in NamedFilm._fields))
    in_facts = films.titles_in_facts(connection)
    return [
        NamedFilm(film_id, title, year, imdb_id, tmdb_id, (*others, *in_facts.get(film_id, ())))
        for film_id, title, year, imdb_id, tmdb_id, others in connection.execute(
            query.where(movies.c.item_noun == item_noun).order_by(movies.c.id)
        ).all()
    ]
