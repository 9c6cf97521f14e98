"""Makes a link's library here the same as on its server, and adds the films that we lack.

Each step compares before it writes, so a sync that was cut off is finished by the next.
"""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from ratefive.domain.connections import Link, ServerFilm
from ratefive.domain.films import Film, Source, outside_ids
from ratefive.services.catalogue.films import active_data_set
from ratefive.services.connections.identifying import Identifier, as_film
from ratefive.services.connections.writing import FILMS_PER_TRANSACTION, writing_for
from ratefive.services.enriching import publishing
from ratefive.services.site import Site, adding_films
from ratefive.store import films, library, library_items, site_values
from ratefive.store.catalogue import catalogue_audiences
from ratefive.store.database import Connection, in_batches
from ratefive.store.library import Item

Copies = Mapping[int, Sequence[ServerFilm]]  # by film id
_naming = attrgetter("title", "year", "genres", "imdb_id", "tmdb_id")


def mirror(site: Site, link: Link, items: Sequence[ServerFilm]) -> Copies:
    """`items` are all that the account sees, each with an outside id."""
    copies: defaultdict[int, list[ServerFilm]] = defaultdict(list)
    with adding_films(site):  # which also keeps a look-up from making one of them public meanwhile
        with site.database.reading() as connection:
            public = catalogue_audiences(connection, active_data_set(connection))
        # In a fixed order, so that the same copy describes a film each time.
        in_order = sorted(items, key=lambda item: (not item.imdb_id, item.item_id))
        for batch in in_batches(in_order, FILMS_PER_TRANSACTION):
            for item, film_id in zip(batch, _film_ids(site, link, batch, public), strict=True):
                copies[film_id].append(item)
        _put_items(site, link, copies, public)
        with site.database.reading() as connection:
            private = sorted(copies.keys() & library.private_films(connection))
        for film_ids in in_batches(private, FILMS_PER_TRANSACTION):
            _describe(site, link, {each: copies[each][0] for each in film_ids})
    return dict(copies)


def _film_ids(
    site: Site, link: Link, items: Sequence[ServerFilm], public: Container[int]
) -> list[int]:
    """Those that the catalogue lacks are added to it, as private films."""
    with site.database.reading() as connection:
        identifier = Identifier(connection, items, public)
        film_ids = list(map(identifier.film_id, items))
    if new := identifier.new_films:
        with writing_for(site, link) as connection:
            films.add(connection, new, "film")
            films.add_aliases(connection, [(i, f.id) for f in new for i in outside_ids(f)])
            library_items.note_brought(connection, [film.id for film in new])
            _announce(site, connection, changes_titles=True)
    return film_ids


def _put_items(site: Site, link: Link, copies: Copies, public: Container[int]) -> None:
    with site.database.reading() as connection:
        stored = library.items(connection, link.id)
    for gone in in_batches(list(stored.keys() - copies.keys())):
        with writing_for(site, link) as connection:
            library_items.remove(connection, link.id, gone)
    items = ((film_id, _item(link, own)) for film_id, own in copies.items())
    changed = [(film_id, item) for film_id, item in items if item != stored.get(film_id)]
    for batch in in_batches(changed):
        with writing_for(site, link) as connection:
            library_items.put(connection, link.id, dict(batch))
            if any(film_id not in stored and film_id not in public for film_id, _ in batch):
                # The model may lack one of these, and an imported row may be waiting for one.
                publishing.ask(connection)


def _item(link: Link, copies: Sequence[ServerFilm]) -> Item:
    ages = (age for copy in copies if (age := copy.facts.min_age) is not None)
    first, is_favourite = copies[0], any(copy.is_favourite for copy in copies)
    return Item(
        link.id, link.service, first.item_id, first.poster, is_favourite, max(ages, default=None)
    )


def _describe(site: Site, link: Link, items: Mapping[int, ServerFilm]) -> None:
    """Only the first link to hold a private film describes it, so no sync undoes another's."""
    with site.database.reading() as connection:
        known = films.by_id(connection, library_items.held_first_by(connection, link.id, items))
        stored = films.facts_from(connection, Source.LIBRARY, known)
    news = {each: items[each].facts for each in known if items[each].facts != stored.get(each)}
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
    """As the server now has it, if that differs."""
    imdb_id, tmdb_id = film.imdb_id or item.imdb_id, film.tmdb_id or item.tmdb_id
    new = replace(as_film(film.id, item), imdb_id=imdb_id, tmdb_id=tmdb_id)
    return None if _naming(new) == _naming(film) else new


def _announce(site: Site, connection: Connection, *, changes_titles: bool) -> None:
    publishing.outdate_snapshots(site, connection)
    publishing.ask(connection)
    if changes_titles:
        site_values.count_up(connection, site_values.Name.CATALOGUE_REVISION)
        site_values.count_up(connection, site_values.Name.FILMS_REVISION)
