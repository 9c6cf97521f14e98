"""Adds films from Wikidata: those that visitors imported, and notable ones that came out lately."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial

from ratefive.domain.films import Source
from ratefive.formats import wikidata
from ratefive.formats.wikidata_items import Item
from ratefive.services.catalogue.films import active_data_set
from ratefive.services.enriching.describing import FILMS_PER_QUERY, fetch_items
from ratefive.services.enriching.retraining import outdate_snapshots
from ratefive.services.enriching.wikimedia import Wikimedia
from ratefive.services.imports.rematching import wanted_films
from ratefive.services.jobs.progress import Report
from ratefive.services.matching.identity import identify
from ratefive.services.site import Site
from ratefive.store import films, site_values
from ratefive.store.catalogue import catalogue_audiences
from ratefive.store.database import in_batches

# Each step makes every worker build its search index again; a larger one loses more to a crash.
FILMS_PER_STEP = 500
MOST_YEARS_APART = 1  # a festival and the cinemas often fall in different years


def add_wanted_films(site: Site, wikimedia: Wikimedia, report: Report) -> int:
    """Only titles and ids leave this site, and nothing records who wanted a film."""
    wanted = wanted_films(site)
    added = 0
    for done, some in enumerate(in_batches(wanted, FILMS_PER_STEP)):
        report("Adding films that visitors imported", done * FILMS_PER_STEP / len(wanted))
        imdb_ids = [each.imdb_id for each in some if each.imdb_id]
        others = [each for each in some if not each.imdb_id]
        for batch in in_batches([each.tmdb_id for each in others if each.tmdb_id], FILMS_PER_QUERY):
            imdb_ids += [row["imdb"] for row in wikimedia.select(wikidata.tmdb_query, batch)]
        named = [(e.title, e.year) for e in others if e.title and e.year and not e.tmdb_id]
        imdb_ids += _by_title_and_year(wikimedia, named)
        added += _add(site, wikimedia, imdb_ids)
    return added


def add_notable_films(site: Site, wikimedia: Wikimedia, report: Report) -> int:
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
    added = 0
    for done, year in enumerate(years):
        report(f"Adding notable films of {year}", done / len(years))
        answer = wikimedia.select(partial(wikidata.notable_query, year), range(1, 13))
        imdb_ids = [row["imdb"] for row in answer if row["imdb"] not in here]
        added += _add(site, wikimedia, imdb_ids)
        here.update(imdb_ids)
    return added


def _by_title_and_year(wikimedia: Wikimedia, named: Sequence[tuple[str, int]]) -> Iterator[str]:
    """Every film that could be meant: with a namesake missing, the wrong one would look certain."""
    years = defaultdict(list)
    for title, year in named:
        years[title].append(year)
    for titles in in_batches(list(years), FILMS_PER_QUERY):
        for row in wikimedia.select(wikidata.titles_query, titles):
            asked = years.get(row["title"], ()) if "year" in row else ()
            if any(abs(int(row["year"]) - year) <= MOST_YEARS_APART for year in asked):
                yield row["imdb"]


def _add(site: Site, wikimedia: Wikimedia, imdb_ids: Sequence[str]) -> int:
    today = datetime.now(UTC).date()
    items = [
        item
        for item in fetch_items(wikimedia, imdb_ids).values()
        if item.is_film and item.film.title and item.out_by and item.out_by <= today
    ]
    return _store(site, items) if items else 0


def _store(site: Site, items: Sequence[Item]) -> int:
    with site.database.reading() as connection:
        known = films.all_without_facts(connection, "film")
        aliases, first_new_id = films.all_aliases(connection), films.next_id(connection)
        listed = catalogue_audiences(connection, active_data_set(connection))
    # A film that we know keeps its own title and year: it only gains ids and facts.
    identities = identify([item.film for item in items], known, aliases, first_new_id)
    stated = {each: item.facts for each, item in zip(identities.film_ids, items, strict=True)}
    added = [film_id for film_id in stated if film_id not in listed]
    with site.database.writing() as connection:
        if identities.new_films:
            films.add(connection, identities.new_films, "film")
        films.add_aliases(connection, identities.new_aliases)
        films.add_to_catalogue(connection, added)
        before = films.facts_from(connection, Source.WIKIDATA, stated)
        if added or identities.new_aliases or stated != before:
            films.put_facts(connection, Source.WIKIDATA, stated)
            site_values.count_up(connection, site_values.Name.CATALOGUE_REVISION)
            outdate_snapshots(site, connection)
    return len(added)
