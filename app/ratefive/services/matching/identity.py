"""Decides which of a data set's films are ones that we know, so that a film keeps its id."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Literal

from rapidfuzz import fuzz

from ratefive.domain.films import Film, IdKind, OutsideId, ids_conflict, outside_ids
from ratefive.domain.title_keys import name_key, words
from ratefive.formats.records import ListedFilm
from ratefive.services.catalogue.title_index import TitleIndex
from ratefive.services.matching.names import Fit, named, named_in, resembling
from ratefive.store.catalogue import NamedFilm

# Releases of MovieLens correct a film's title or year and keep its id. Past either bound, the
# same id is taken for another film.
LEAST_TITLE_SIMILARITY = 85
MOST_YEARS_OF_DRIFT = 2


@dataclass(frozen=True)
class Identities:
    film_ids: list[int]  # one for each listed film, in order
    new_films: list[Film]
    changed_films: list[Film]
    new_aliases: list[tuple[OutsideId, int]]


def identify(
    listed: Sequence[ListedFilm],
    known: Sequence[Film],
    aliases: Iterable[tuple[OutsideId, int]],
    first_new_id: int,
    private: Collection[int] = (),
) -> Identities:
    """A `private` film that is listed keeps its ids, but none of a media server's words."""
    register = _Register(known, aliases, first_new_id)
    film_ids: dict[int, int] = {}
    # The surest evidence claims its films first, so that a namesake can't take one.
    rules: tuple[Callable[[ListedFilm], int | None], ...] = (
        register.by_imdb_id,
        register.by_movielens_id,
        register.by_own_id,
        register.by_tmdb_id,
        register.by_name,
        register.by_rough_name,
        lambda film: register.by_imdb_id(film) or register.by_name(film) or register.create(film),
    )
    for rule in rules:
        for row, film in enumerate(listed):
            if row not in film_ids and (film_id := rule(film)):
                film_ids[row] = film_id
                if film_id in private:
                    register.forget_words(film_id, film)
                register.learn(film_id, film)
    return Identities(
        [film_ids[row] for row in range(len(listed))],
        [film for film in register.films.values() if film.id >= first_new_id],
        [register.films[film.id] for film in known if register.films[film.id] != film],
        register.new_aliases,
    )


class _Register:
    def __init__(
        self, known: Sequence[Film], aliases: Iterable[tuple[OutsideId, int]], first_new_id: int
    ) -> None:
        self.films = {film.id: film for film in known}
        self.new_aliases: list[tuple[OutsideId, int]] = []
        self._new_ids = count(first_new_id)
        self._described: set[int] = set()
        self._by_alias: defaultdict[OutsideId, list[int]] = defaultdict(list)
        self._by_name: defaultdict[tuple[str, int | None], list[int]] = defaultdict(list)
        self._known = known
        self._with_own_id: set[int] = set()
        for alias, film_id in aliases:
            if film_id in self.films:
                self._add_alias(alias, film_id)
        for film in known:
            self._index_names(film.id, film.year, (film.title, *film.other_titles))

    def by_imdb_id(self, listed: ListedFilm) -> int | None:
        return next(iter(self._having("imdb_id", listed)), None)

    def by_movielens_id(self, listed: ListedFilm) -> int | None:
        for film_id in self._having("movielens_id", listed):
            film = self.films[film_id]
            # IMDb merges entries now and then; both other ids agreeing outweighs that.
            agrees = not ids_conflict(film, listed) or film_id in self._having("tmdb_id", listed)
            if agrees and _is_corrected(film, listed):
                return film_id
        return None

    def by_own_id(self, listed: ListedFilm) -> int | None:
        """Every table counts from 1, so the id alone could be another table's item."""
        having = [each for each in self._having("own_id", listed) if each not in self._described]
        alike = [each for each in having if _is_corrected(self.films[each], listed)]
        return max(alike, key=lambda each: self.films[each].title == listed.title, default=None)

    def by_tmdb_id(self, listed: ListedFilm) -> int | None:
        """For an added film, whose IMDb id may be missing, or newer than a release's."""
        having = (self.films[each] for each in self._having("tmdb_id", listed))
        free = (film for film in having if not film.movielens_id and film.id not in self._described)
        return next((film.id for film in free if _is_corrected(film, listed)), None)

    def by_name(self, listed: ListedFilm) -> int | None:
        for title in (listed.title, *listed.other_titles):
            namesakes = self._by_name.get((name_key(title, keep_article=True), listed.year), [])
            possible = [each for each in namesakes if self._may_be(each, listed)]
            if len(possible) > 1:  # namesakes, and nothing to tell them by
                possible = [each for each in possible if not self.films[each].imdb_id]
            if possible:
                return possible[0]
        return None

    def by_rough_name(self, listed: ListedFilm) -> int | None:
        """100K has no ids that other releases know, and they have mended its titles and years."""
        if listed.own_id or not listed.year:
            return None
        names = self._names_without_ids if outside_ids(listed) else self._names
        alike = set(_roughly_named(names, listed.year, listed)) if names else set()
        free = [each for each in alike - self._described if self._may_be(each, listed)]
        if outside_ids(listed):  # the film may then be an added one, whose year is right
            free = [each for each in free if not _is_namesake(self.films[each], listed)]
        return free[0] if len(free) == 1 else None

    def create(self, listed: ListedFilm) -> int:
        film_id = next(self._new_ids)
        self.films[film_id] = Film(film_id, listed.title, listed.year, listed.genres)
        self._index_names(film_id, listed.year, [listed.title])
        return film_id

    def forget_words(self, film_id: int, listed: ListedFilm) -> None:
        if film_id not in self._described:
            named = replace(self.films[film_id], title=listed.title, other_titles=())
            self.films[film_id] = replace(named, year=listed.year, genres=listed.genres)

    def learn(self, film_id: int, listed: ListedFilm) -> None:
        own_ids = [OutsideId("own_id", listed.own_id)] if listed.own_id else []
        for alias in (*outside_ids(listed), *own_ids):
            if film_id not in self._by_alias[alias]:
                self._add_alias(alias, film_id)
                self.new_aliases.append((alias, film_id))
        is_first = film_id not in self._described
        self.films[film_id] = _merged(self.films[film_id], listed, prefer_listed=is_first)
        self._described.add(film_id)

    @cached_property
    def _names(self) -> TitleIndex | None:
        return _index(self._known)

    @cached_property
    def _names_without_ids(self) -> TitleIndex | None:
        return _index([film for film in self._known if not (film.imdb_id or film.movielens_id)])

    def _may_be(self, film_id: int, listed: ListedFilm) -> bool:
        if listed.own_id and film_id in self._with_own_id:  # two books called "Selected Poems"
            return False
        return not ids_conflict(self.films[film_id], listed)

    def _add_alias(self, alias: OutsideId, film_id: int) -> None:
        self._by_alias[alias].append(film_id)
        if alias.kind == "own_id":
            self._with_own_id.add(film_id)

    def _having(self, kind: IdKind | Literal["own_id"], listed: ListedFilm) -> list[int]:
        value = getattr(listed, kind)
        return [] if value is None else self._by_alias.get(OutsideId(kind, str(value)), [])

    def _index_names(self, film_id: int, year: int | None, titles: Iterable[str]) -> None:
        for key in {name_key(title, keep_article=True) for title in titles}:
            self._by_name[key, year].append(film_id)


def _index(films: Sequence[Film]) -> TitleIndex | None:
    names = [NamedFilm(*(getattr(film, name) for name in NamedFilm._fields)) for film in films]
    return TitleIndex(names, {}) if names else None


def _roughly_named(names: TitleIndex, year: int, listed: ListedFilm) -> Iterator[int]:
    """Films with this name within a few years, or with nearly this name in this very year."""
    for title in (listed.title, *listed.other_titles):
        for film, fit in (*named(names, title), *resembling(names, title, year)):
            most_apart = MOST_YEARS_OF_DRIFT if fit <= Fit.RESPELT else 0
            if fit < Fit.RESEMBLING and film.year and abs(film.year - year) <= most_apart:
                yield film.id
        yield from (film.id for film, _ in named_in(names, title) if film.year == year)


def _is_namesake(film: Film, listed: ListedFilm) -> bool:
    """Years apart, and with no genre in common."""
    is_apart = film.year and listed.year and abs(film.year - listed.year) >= MOST_YEARS_OF_DRIFT
    return bool(
        is_apart and film.genres and listed.genres and {*film.genres}.isdisjoint(listed.genres)
    )


def _is_corrected(film: Film, listed: ListedFilm) -> bool:
    if film.year and listed.year and abs(film.year - listed.year) > MOST_YEARS_OF_DRIFT:
        return False
    return any(
        _titles_are_alike(ours, theirs)
        for ours in (film.title, *film.other_titles)
        for theirs in (listed.title, *listed.other_titles)
    )


def _titles_are_alike(first: str, second: str) -> bool:
    if name_key(first) == name_key(second):
        return True
    ours, theirs = words(first), words(second)
    same_numbers = set(filter(str.isdigit, ours)) == set(filter(str.isdigit, theirs))
    similarity = fuzz.token_set_ratio(" ".join(ours), " ".join(theirs))
    return same_numbers and similarity >= LEAST_TITLE_SIMILARITY


def _merged(film: Film, listed: ListedFilm, *, prefer_listed: bool) -> Film:
    """One side's word wins, the other fills its gaps, and no name is forgotten."""
    ids_first, ids_second = (listed, film) if prefer_listed else (film, listed)
    # The releases without links are the older ones, with rougher titles and fewer genres.
    is_rougher = film.imdb_id and not listed.imdb_id
    first, second = (listed, film) if prefer_listed and not is_rougher else (film, listed)
    titles = (first.title, *first.other_titles, second.title, *second.other_titles)
    return replace(
        film,
        title=first.title,
        year=first.year or second.year,
        genres=first.genres or second.genres,
        other_titles=tuple(dict.fromkeys(titles))[1:],
        movielens_id=ids_first.movielens_id or ids_second.movielens_id,
        imdb_id=ids_first.imdb_id or ids_second.imdb_id,
        tmdb_id=ids_first.tmdb_id or ids_second.tmdb_id,
    )
