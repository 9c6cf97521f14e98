"""Decides which film each of a media server's items is. A wrong match is worse than a new film."""

from collections import defaultdict
from collections.abc import Container, Sequence

from ratefive.domain.connections import ServerFilm
from ratefive.domain.films import MOST_YEARS_APART, Film, OutsideId, ids_conflict, outside_ids
from ratefive.domain.title_keys import name_key
from ratefive.store import films, library_items
from ratefive.store.catalogue import NamedFilm
from ratefive.store.database import Connection


def as_film(film_id: int, item: ServerFilm) -> Film:
    return Film(
        film_id, item.title, item.year, item.genres, imdb_id=item.imdb_id, tmdb_id=item.tmdb_id
    )


def ids_of(item: ServerFilm) -> list[OutsideId]:
    return outside_ids(as_film(0, item))


class Identifier:
    """For one batch of items, under the lock of `adding_films`."""

    def __init__(
        self, connection: Connection, items: Sequence[ServerFilm], public: Container[int]
    ) -> None:
        self.new_films: list[Film] = []
        self._public, self._first_new_id = public, films.next_id(connection)
        having = films.by_alias(connection, {each for item in items for each in ids_of(item)})
        known = library_items.films_among(connection, set().union(*having.values()))
        self._by_id: defaultdict[OutsideId, list[NamedFilm]] = defaultdict(list)
        for outside_id, film_ids in having.items():
            self._by_id[outside_id] = [known[each] for each in film_ids if each in known]
        self._by_name: defaultdict[tuple[str, int | None], list[NamedFilm]] = defaultdict(list)
        years = {item.year for item in items if item.year and not self._by_ids(item)}
        for film in library_items.films_lacking_an_id(connection, years):
            self._index_names(film)

    def film_id(self, item: ServerFilm) -> int:
        """If no film of ours is surely this one, it is a new one."""
        found = self._by_ids(item) or self._namesake(item) or self._create(item)
        return found.id

    def _by_ids(self, item: ServerFilm) -> NamedFilm | None:
        if sure := self._by_id[OutsideId("imdb_id", str(item.imdb_id))]:
            return max(
                sure, key=lambda film: (film.id in self._public, not ids_conflict(film, item))
            )
        # A TMDB id can be shared or misplaced, and IMDb retires ids. In doubt, more must agree.
        sharing = self._by_id[OutsideId("tmdb_id", str(item.tmdb_id))]
        if len(sharing) == 1 and not ids_conflict(only := sharing[0], item):
            return only if _is_of_that_time(only, item) or _is_so_named(only, item) else None
        alike = [
            each for each in sharing if _is_of_that_time(each, item) and _is_so_named(each, item)
        ]
        return max(alike, key=lambda film: film.id in self._public, default=None)

    def _namesake(self, item: ServerFilm) -> NamedFilm | None:
        """The older MovieLens releases have no outside ids, and a copy may have only one."""
        namesakes = self._by_name[_key(item.title), item.year] if item.year else []
        possible = [film for film in namesakes if not ids_conflict(film, item)]
        return possible[0] if len(possible) == 1 else None

    def _create(self, item: ServerFilm) -> NamedFilm:
        new = as_film(self._first_new_id + len(self.new_films), item)
        self.new_films.append(new)
        named = NamedFilm(new.id, new.title, new.year, new.imdb_id, new.tmdb_id, ())
        for outside_id in outside_ids(new):
            self._by_id[outside_id].append(named)
        self._index_names(named)
        return named

    def _index_names(self, film: NamedFilm) -> None:
        for key in _keys(film):
            self._by_name[key, film.year].append(film)


def _is_of_that_time(film: NamedFilm, item: ServerFilm) -> bool:
    return not (film.year and item.year) or abs(film.year - item.year) <= MOST_YEARS_APART


def _is_so_named(film: NamedFilm, item: ServerFilm) -> bool:
    return _key(item.title) in _keys(film)


def _keys(film: NamedFilm) -> set[str]:
    return set(map(_key, (film.title, *film.other_titles)))


def _key(title: str) -> str:
    return name_key(title, keep_article=True)
