"""Makes a link's library here the same as on its server, and adds the films that we lack.

Each step compares before it writes, so a sync that was cut off is finished by the next.
"""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from ratefive.domain.connections import Link, ServerFilm
from ratefive.domain.films import Facts, Film, Source, outside_ids
from ratefive.services.catalogue.films import active_data_set
from ratefive.services.connections.identifying import Identifier, as_film
from ratefive.services.connections.writing import FILMS_PER_TRANSACTION, writing_for
from ratefive.services.enriching import publishing
from ratefive.services.site import Site, adding_films
from ratefive.store import films, library_items, site_values
from ratefive.store.catalogue import catalogue_audiences
from ratefive.store.database import Connection, in_batches
from ratefive.store.library_items import Item

Copies = Mapping[int, Sequence[ServerFilm]]  # by film id
_naming = attrgetter("title", "year", "genres", "imdb_id", "tmdb_id")


def mirror(site: Site, link: Link, items: Sequence[ServerFilm]) -> Copies:
    """`items` are all that the account sees, each with an outside id."""
    copies: defaultdict[int, list[ServerFilm]] = defaultdict(list)
    with adding_films(site):  # which also keeps a look-up from making one of them public meanwhile
        with site.database.reading() as connection:
            public = catalogue_audiences(connection, active_data_set(connection))
        # In a fixed order, so that the same copy speaks for a film each time.
        in_order = sorted(items, key=lambda item: (not item.imdb_id, item.item_id))
        for batch in in_batches(in_order, FILMS_PER_TRANSACTION):
            for item, film_id in zip(batch, _film_ids(site, link, batch, public), strict=True):
                copies[film_id].append(item)
        _put_items(site, link, copies, public)
        for film_ids in in_batches(list(copies), FILMS_PER_TRANSACTION):
            _describe(site, link, {each: copies[each][0] for each in film_ids}, public)
    return dict(copies)


def _film_ids(
    site: Site, link: Link, items: Sequence[ServerFilm], public: Container[int]
) -> list[int]:
    """Those that the catalogue lacks are added to it, as private films."""
    with site.database.reading() as connection:
        identifier = Identifier(connection, items, public)
        film_ids = list(map(identifier.film_id, items))
        lacking = {each for each in film_ids if each not in public}
        lacking -= library_items.brought_among(connection, lacking)
    if lacking:
        with writing_for(site, link) as connection:
            if new := identifier.new_films:
                films.add(connection, new, "film")
                films.add_aliases(connection, [(i, f.id) for f in new for i in outside_ids(f)])
            library_items.note_brought(connection, lacking)
            _announce(site, connection, changes_titles=True)
    return film_ids


def _put_items(site: Site, link: Link, copies: Copies, public: Container[int]) -> None:
    with site.database.reading() as connection:
        stored = library_items.of_link(connection, link.id)
    for gone in in_batches(list(stored.keys() - copies.keys())):
        with writing_for(site, link) as connection:
            library_items.remove(connection, link.id, gone)
    items = ((film_id, _item(own)) for film_id, own in copies.items())
    changed = [(film_id, item) for film_id, item in items if item != stored.get(film_id)]
    for batch in in_batches(changed):
        with writing_for(site, link) as connection:
            library_items.put(connection, link.id, dict(batch))
            if any(film_id not in stored and film_id not in public for film_id, _ in batch):
                # That job matches imports again, and a row may be waiting for one of these.
                publishing.ask(connection)


def _item(copies: Sequence[ServerFilm]) -> Item:
    ages = [age for copy in copies if (age := copy.facts.min_age) is not None]
    is_favourite = any(copy.is_favourite for copy in copies)
    return Item(copies[0].item_id, copies[0].poster, is_favourite, max(ages, default=None))


def _describe(
    site: Site, link: Link, items: Mapping[int, ServerFilm], public: Container[int]
) -> None:
    """Of several links that hold a private film, the first describes it, or they'd take turns."""
    with site.database.reading() as connection:
        stored = films.facts_from(connection, Source.LIBRARY, items)
        holdings = library_items.holdings(connection, items)
        ours = [e for e, held in holdings.items() if e not in public and held.first_link == link.id]
        known = films.by_id(connection, ours)
    news = {}
    for film_id, holding in holdings.items():
        before = stored.get(film_id, Facts())
        stated = Facts() if film_id in public else before
        if film_id in known:
            stated = items[film_id].facts
        if (stated := replace(stated, min_age=holding.min_age)) != before:
            news[film_id] = stated
    renamed = [new for film in known.values() if (new := _renamed(film, items[film.id]))]
    if news or renamed:
        with writing_for(site, link) as connection:
            if news:
                films.put_facts(connection, Source.LIBRARY, news)
            films.rewrite(connection, renamed)
            films.add_missing_aliases(
                connection, [(i, f.id) for f in renamed for i in outside_ids(f)]
            )
            _announce(site, connection, changes_titles=bool(renamed))


def _renamed(film: Film, item: ServerFilm) -> Film | None:
    """As the server now has it, if that differs. An earlier data set's word on a film stands."""
    imdb_id, tmdb_id = film.imdb_id or item.imdb_id, film.tmdb_id or item.tmdb_id
    new = replace(as_film(film.id, item), imdb_id=imdb_id, tmdb_id=tmdb_id)
    return None if film.movielens_id or _naming(new) == _naming(film) else new


def _announce(site: Site, connection: Connection, *, changes_titles: bool) -> None:
    publishing.outdate_snapshots(site, connection)
    publishing.ask(connection)
    if changes_titles:
        site_values.count_up(connection, site_values.Name.CATALOGUE_REVISION)
        site_values.count_up(connection, site_values.Name.FILMS_REVISION)
