"""Looking films up in the catalogue: by id, by outside id, or by what someone types."""

import threading
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Protocol

from ratefive.domain.entries import HALF_STARS
from ratefive.domain.errors import BadInputError, NotFoundError, NotReadyError
from ratefive.domain.films import ID_KINDS, Film, HasOutsideIds, OutsideId, outside_ids
from ratefive.services.catalogue import title_search
from ratefive.services.catalogue.title_index import TitleIndex
from ratefive.services.connections import library
from ratefive.services.site import Site, once_per_request, stored_values
from ratefive.store import data_sets
from ratefive.store import films as stored_films
from ratefive.store.catalogue import Contents, contents
from ratefive.store.data_sets import DataSet
from ratefive.store.database import Connection
from ratefive.store.site_values import Name

LONGEST_SEARCH = 200
MOST_FILMS_AT_HAND = 5_000  # about 20 MB with their facts
MOST_IDS_AT_HAND = 100_000  # about 15 MB
# Indexing more takes over half a second. Search then answers from the last catalogue meanwhile.
MOST_FILMS_WORTH_WAITING_FOR = 15_000


class FilmIds(HasOutsideIds, Protocol):
    film_id: int | None


@dataclass(frozen=True)
class Catalogue(Contents):
    data_set: DataSet
    titles: TitleIndex

    def without(self, hidden: frozenset[int]) -> "Catalogue":
        films = {each: film for each, film in self.films.items() if each not in hidden}
        audiences = {each: size for each, size in self.audiences.items() if each in films}
        renown = {each: self.renown[each] for each in audiences}
        last_year = max(filter(None, (films[each].year for each in audiences)), default=None)
        titles = self.titles.without(hidden)
        return Catalogue(films, audiences, renown, last_year, self.data_set, titles)


@dataclass(frozen=True)
class Subject:
    """What the site recommends, and from whose ratings. The defaults are the starter's."""

    noun: str = "film"
    is_movielens: bool = True


@dataclass(frozen=True)
class SearchResult:
    films: list[Film]  # best first
    close: bool  # false when these, if any, are only the nearest that there is
    last_year: int | None = None  # of the catalogue, which may be why nothing is close
    by_title: bool = True  # false when no title is close, so that a film may be missing
    person: str | None = None  # whom the words name
    limited_by_age: bool = False  # the best match is here, but not for the visitor's age


@dataclass(frozen=True)
class Crowd:
    """How the data set's people rated a film. Visitors' ratings are private, and never in here."""

    counts: dict[float, int]  # by stars, from 0.5 to 5

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def mean(self) -> float | None:
        stars_given = sum(stars * count for stars, count in self.counts.items())
        return stars_given / self.total if self.total else None


@once_per_request
def current_data_set(site: Site) -> DataSet | None:
    def read() -> DataSet | None:
        with site.database.reading() as connection:
            return data_sets.active(connection)

    return site.memo.get("data set", stored_values(site).get(Name.ACTIVE_DATA_SET), read)


def active_data_set(connection: Connection) -> DataSet:
    if data_set := data_sets.active(connection):
        return data_set
    raise NotReadyError(
        "No data set is loaded; run `ratefive load SOURCE`, or `ratefive serve` for the starter."
    )


def is_active(site: Site, fingerprint: str) -> bool:
    data_set = current_data_set(site)
    return data_set is not None and data_set.fingerprint == fingerprint


def catalogue(site: Site, *, latest: bool = False) -> Catalogue:
    """Without the films that the site's viewers may not know of."""
    whole, view = _whole_catalogue(site, latest=latest), library.view(site)
    if not view.hidden:
        return whole
    return view.memo.derived_from("catalogue", whole, lambda: whole.without(view.hidden))


def _whole_catalogue(site: Site, *, latest: bool = False) -> Catalogue:
    revision = stored_values(site).get(Name.CATALOGUE_REVISION)
    get = site.memo.get_or_previous if _is_large(site) and not latest else site.memo.get
    return get("catalogue", revision, lambda: _read_catalogue(site))


def index_ahead(site: Site) -> None:
    """Spares the first search after a start the wait for a large catalogue."""
    if _is_large(site):
        threading.Thread(target=_whole_catalogue, args=(site,), daemon=True).start()


def _is_large(site: Site) -> bool:
    data_set = current_data_set(site)
    return data_set is not None and data_set.film_count > MOST_FILMS_WORTH_WAITING_FOR


@once_per_request
def subject(site: Site) -> Subject:
    data_set = current_data_set(site)
    return Subject(data_set.item_noun, data_set.is_movielens) if data_set else Subject()


def item_noun(site: Site) -> str:
    return subject(site).noun


def film(site: Site, film_id: int) -> Film:
    if found := films_by_id(site, [film_id]).get(film_id):
        return found
    raise NotFoundError(f"There is no {item_noun(site)} with the id {film_id}.")


def films_by_id(site: Site, film_ids: Iterable[int]) -> dict[int, Film]:
    """Those that exist for the site's viewers."""
    return _stored(site, set(film_ids) - library.view(site).hidden)


def own_films(site: Site, film_ids: Iterable[int]) -> dict[int, Film]:
    """For ids from the visitor's own records. A film that they can no longer see keeps its name."""
    hidden = library.view(site).hidden
    found = _stored(site, set(film_ids))
    return {each: film.hidden() if each in hidden else film for each, film in found.items()}


def _stored(site: Site, wanted: set[int]) -> dict[int, Film]:
    """The same films come up again and again, so each worker keeps some."""
    revision = stored_values(site).get(Name.FILMS_REVISION)
    at_hand: dict[int, Film] = site.memo.get("films", revision, dict)
    found = {each: film for each in wanted if (film := at_hand.get(each))}
    with site.database.reading() as connection:
        read = stored_films.by_id(connection, wanted - found.keys())
    if len(at_hand) + len(read) > MOST_FILMS_AT_HAND:
        at_hand.clear()
    else:
        at_hand.update(read)
    ages = library.view(site).min_ages
    return {each: _certified(film, ages.get(each)) for each, film in (found | read).items()}


def _certified(film: Film, age: int | None) -> Film:
    """The stricter of its own age and a library's wins."""
    if age is None or age < (film.facts.min_age or 0):
        return film
    return replace(film, facts=replace(film.facts, min_age=age))


def films_in_order(site: Site, film_ids: list[int]) -> list[Film]:
    """Those that exist for the site's viewers."""
    found = films_by_id(site, film_ids)
    return [found[film_id] for film_id in film_ids if film_id in found]


def check_search_text(text: str) -> None:
    if len(text) > LONGEST_SEARCH:
        raise BadInputError(f"A search can be at most {LONGEST_SEARCH} characters long.")


def search(site: Site, text: str, count: int = 20) -> SearchResult:
    """By title alone. `search.find` also finds people, plots and moods."""
    check_search_text(text)
    if not text.strip():
        return SearchResult([], close=False)
    searched = catalogue(site)
    matches, close = title_search.find(searched.titles, text.strip(), count)
    found = films_in_order(site, [each.film_id for each in matches])
    return SearchResult(found, close, searched.last_year, by_title=close)


def crowd(site: Site, film_id: int) -> Crowd:
    with site.database.reading() as connection:
        listing = data_sets.listing(connection, active_data_set(connection).id, film_id)
    counts = listing.star_counts if listing else [0] * len(HALF_STARS)
    return Crowd(dict(zip(HALF_STARS, counts, strict=True)))


def ids_for(
    site: Site, named: Sequence[FilmIds], *, skip_unknown: bool = False
) -> list[int | None]:
    """The film that each set of ids names. They must agree, and be known or else give None."""
    if not named:
        return []
    # Kept, because a long history comes again with each request.
    revision = stored_values(site).get(Name.CATALOGUE_REVISION)
    known: dict[Hashable, int] = library.view(site).memo.get("film ids", revision, dict)
    keys = list(map(attrgetter("film_id", *ID_KINDS), named))
    film_ids = list(map(known.get, keys))
    new = {place: _ids_in(named[place]) for place, each in enumerate(film_ids) if each is None}
    meant = _films_meant(site, set().union(*new.values())) if new else {}
    for place, names in new.items():
        if skip_unknown and not all(name in meant for name in names):
            continue
        film_ids[place] = film_id = _agreed(names, meant)
        # Which film gets a shared id can change within a revision.
        if len(known) < MOST_IDS_AT_HAND and all(len(meant[name]) == 1 for name in names):
            known[keys[place]] = film_id
    return film_ids


def _ids_in(named: FilmIds) -> list[int | OutsideId]:
    return [*([] if named.film_id is None else [named.film_id]), *outside_ids(named)]


def _films_meant(site: Site, names: set[int | OutsideId]) -> dict[int | OutsideId, list[int]]:
    by_alias = films_having(site, [name for name in names if isinstance(name, OutsideId)])
    hidden = library.view(site).hidden
    with site.database.reading() as connection:
        existing = stored_films.existing(connection, (n for n in names if isinstance(n, int)))
    return dict([*by_alias.items(), *((each, [each]) for each in existing if each not in hidden)])


def _agreed(names: list[int | OutsideId], meant: dict[int | OutsideId, list[int]]) -> int:
    if unknown := [name for name in names if name not in meant]:
        raise BadInputError(f"There is no film with {_spelt(unknown[0])}.")
    for film_id in meant[names[0]]:
        if all(film_id in meant[name] for name in names[1:]):
            return film_id
    raise BadInputError(f"{' and '.join(map(_spelt, names))} are different films.")


def _spelt(name: int | OutsideId) -> str:
    return " ".join(name) if isinstance(name, OutsideId) else f"film_id {name}"


def films_having(site: Site, wanted: Collection[OutsideId]) -> dict[OutsideId, list[int]]:
    """The film ids for each outside id that is known, the likeliest first.

    Ids drift and are shared, so among several films the one in the catalogue wins, then the one
    that has the id now, then the better known.
    """
    hidden = library.view(site).hidden
    with site.database.reading() as connection:
        candidates = {
            outside_id: shown
            for outside_id, film_ids in stored_films.by_alias(connection, wanted).items()
            if (shown := [each for each in film_ids if each not in hidden])
        }
    shared = {outside_id: ids for outside_id, ids in candidates.items() if len(ids) > 1}
    if not shared:
        return candidates
    audiences = catalogue(site).audiences
    rivals = films_by_id(site, (each for ids in shared.values() for each in ids))

    def ranked(outside_id: OutsideId, film_ids: list[int]) -> list[int]:
        def claim(film_id: int) -> tuple[bool, bool, int]:
            has_it_now = outside_id in outside_ids(rivals[film_id])
            return film_id in audiences, has_it_now, audiences.get(film_id, 0)

        return sorted(film_ids, key=claim, reverse=True)

    return candidates | {outside_id: ranked(outside_id, ids) for outside_id, ids in shared.items()}


def _read_catalogue(site: Site) -> Catalogue:
    with site.database.reading() as connection:
        data_set = active_data_set(connection)
        known = contents(connection, data_set)
    titles = TitleIndex(known.films.values(), known.renown)
    return Catalogue(**vars(known), data_set=data_set, titles=titles)
