"""Adds films from Wikidata: those that visitors imported or searched for, and notable new ones."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from ratefive.domain.films import Film, Source
from ratefive.formats import wikidata
from ratefive.formats.records import ListedFilm
from ratefive.formats.wikidata_items import Item
from ratefive.services.catalogue.films import active_data_set
from ratefive.services.enriching.describing import FILMS_PER_QUERY, fetch_items, store_answer
from ratefive.services.enriching.finding import find_films, search_films
from ratefive.services.enriching.publishing import outdate_snapshots
from ratefive.services.enriching.wikimedia import Wikimedia
from ratefive.services.imports.rematching import wanted_films
from ratefive.services.jobs.progress import Report
from ratefive.services.matching.identity import identify
from ratefive.services.site import Site, adding_films
from ratefive.store import failed_searches, films, library, site_values
from ratefive.store.catalogue import catalogue_audiences
from ratefive.store.database import in_batches

# Each step makes every worker build its search index again; a larger one loses more to a crash.
FILMS_PER_STEP = 500
SEARCHES_PER_UPDATE = 15  # about two requests each, so three minutes at the slowest pace
FILMS_PER_TITLE = 5


class Found(NamedTuple):
    film_ids: list[int]
    added: list[int]  # those that the catalogue lacked


def add_imported_films(site: Site, wikimedia: Wikimedia, report: Report) -> list[int]:
    """Only titles and ids leave this site, and nothing records who wanted a film."""
    wanted = wanted_films(site)
    added = []
    for done, some in enumerate(in_batches(wanted, FILMS_PER_STEP)):
        report("Adding films that visitors imported", done * FILMS_PER_STEP / len(wanted))
        imdb_ids = [each.imdb_id for each in some if each.imdb_id]
        others = [each for each in some if not each.imdb_id]
        for batch in in_batches([each.tmdb_id for each in others if each.tmdb_id], FILMS_PER_QUERY):
            imdb_ids += [row["imdb"] for row in wikimedia.select(wikidata.tmdb_query, batch)]
        named = [(e.title, e.year) for e in others if e.title and e.year and not e.tmdb_id]
        items = [*fetch_items(wikimedia, imdb_ids).values(), *find_films(wikimedia, named)]
        added += _add(site, items).added
    return added


def add_searched_films(site: Site, wikimedia: Wikimedia, report: Report) -> list[int]:
    with site.database.reading() as connection:
        texts = failed_searches.most_wanted(connection, SEARCHES_PER_UPDATE)
    added = []
    for done, text in enumerate(texts):
        report("Adding films that visitors searched for", done / len(texts))
        added += add_by_title(site, wikimedia, text).added
    return added


def add_by_title(site: Site, wikimedia: Wikimedia, text: str) -> Found:
    # The search finds only films with an English article.
    items = search_films(wikimedia, text) or find_films(wikimedia, [(text, None)])
    found = _add(site, items[:FILMS_PER_TITLE])
    with site.database.writing() as connection:
        failed_searches.forget(connection, text)
    return found


def add_notable_films(site: Site, wikimedia: Wikimedia, report: Report) -> list[int]:
    """From this year back to the data set's last, which it covers only in part."""
    with site.database.reading() as connection:
        audiences = catalogue_audiences(connection, active_data_set(connection))
        listed = [
            each for each in films.all_without_facts(connection, "film") if each.id in audiences
        ]
    this_year = datetime.now(UTC).year
    rated_years = [each.year for each in listed if each.year and audiences[each.id]]
    years = range(this_year, min(max(rated_years, default=this_year), this_year) - 1, -1)
    here = {each.imdb_id for each in listed}
    added = []
    for done, year in enumerate(years):
        report(f"Adding notable films of {year}", done / len(years))
        answer = wikimedia.select(partial(wikidata.notable_query, year), range(1, 13))
        imdb_ids = [row["imdb"] for row in answer if row["imdb"] not in here]
        added += _add(site, fetch_items(wikimedia, imdb_ids).values()).added
        here.update(imdb_ids)
    return added


def _add(site: Site, fetched: Iterable[Item]) -> Found:
    today = datetime.now(UTC).date()
    items = [
        item
        for item in fetched
        if item.is_film and item.film.title and item.out_by and item.out_by <= today
    ]
    if not items:
        return Found([], [])
    with adding_films(site):
        return _store(site, items)


def _store(site: Site, items: Sequence[Item]) -> Found:
    with site.database.reading() as connection:
        known = films.all_without_facts(connection, "film")
        aliases, first_new_id = films.all_aliases(connection), films.next_id(connection)
        listed = catalogue_audiences(connection, active_data_set(connection))
        private = library.private_films(connection)
    without_imdb_id = {film.tmdb_id: film for film in known if film.tmdb_id and not film.imdb_id}
    named = [_as_we_may_know_it(item, without_imdb_id) for item in items]
    identities = identify(named, known, aliases, first_new_id, private)
    stated = {each: item.facts for each, item in zip(identities.film_ids, items, strict=True)}
    added = [film_id for film_id in stated if film_id not in listed]
    # A public film keeps its own title and year, and only gains ids and facts.
    changed = {film.id: film for film in identities.changed_films}
    with_ids = [
        replace(film, imdb_id=changed[film.id].imdb_id, tmdb_id=changed[film.id].tmdb_id)
        for film in known
        if film.id in changed and film.id not in private and not film.imdb_id
    ]
    turned_public = [film for film in changed.values() if film.id in private]
    with site.database.writing() as connection:
        if identities.new_films:
            films.add(connection, identities.new_films, "film")
        films.rewrite(connection, with_ids + turned_public)
        films.add_aliases(connection, identities.new_aliases)
        films.add_to_catalogue(connection, added)
        has_news = store_answer(site, connection, Source.WIKIDATA, stated)
        if has_news or added or identities.new_aliases:
            site_values.count_up(connection, site_values.Name.CATALOGUE_REVISION)
            outdate_snapshots(site, connection)
    return Found(list(stated), added)


def _as_we_may_know_it(item: Item, by_tmdb_id: Mapping[int, Film]) -> ListedFilm:
    """A film of ours with no IMDb id may be here under another title, or another year."""
    year = ours.year if (ours := by_tmdb_id.get(item.film.tmdb_id or 0)) else item.film.year
    return replace(item.film, year=year, other_titles=item.facts.other_titles)
