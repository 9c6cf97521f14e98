"""Facts from Wikidata and summaries from Wikipedia, for the films that are due to be asked about.

An answer that knows some of the films shows that Wikidata lacks the others. One that knows none
may come from a service that has lost its data, so it is not stored, and those films stay due.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from ratefive.domain.films import YEARS_OF_BEING_NEW, Facts, Film, Source
from ratefive.formats import wikidata, wikipedia
from ratefive.formats.wikidata_items import Item, read_items
from ratefive.services.catalogue.films import active_data_set
from ratefive.services.enriching.publishing import outdate_snapshots
from ratefive.services.enriching.wikimedia import Wikimedia
from ratefive.services.jobs.progress import Report
from ratefive.services.site import Site
from ratefive.store import answers, films, site_values
from ratefive.store.catalogue import catalogue_audiences
from ratefive.store.database import Connection, in_batches

FILMS_PER_QUERY = 100  # more would save requests, and run into the query service's time limit
# How long an answer holds. A recent film's renown and reviews change from week to week.
FRESH_IF_RECENT, FRESH_OTHERWISE = timedelta(days=1), timedelta(days=365)


@dataclass
class Tally:
    summaries: int = 0
    changed: int = 0  # films with new facts, counted once for each source
    unanswered: int = 0

    def __str__(self) -> str:
        told = f"Summaries fetched: {self.summaries:,}."
        if self.unanswered:
            told += f" Not found, and left for the next update: {self.unanswered:,}."
        return told


def waiting(site: Site, wanted: Collection[int] = ()) -> list[Film]:
    """The wanted films, then the added ones from the newest back, then the most rated."""
    with site.database.reading() as connection:
        audiences = catalogue_audiences(connection, active_data_set(connection))
        added = films.added(connection)
        known = films.all_without_facts(connection, "film")
        listed = (film for film in known if film.id in audiences and film.imdb_id)
        due = _due(listed, answers.times(connection, Source.WIKIPEDIA))

    def turn(film: Film) -> tuple[bool, int, int]:
        newness = (film.year or 0) if film.id in added and not audiences[film.id] else 0
        return film.id not in wanted, -newness, -audiences[film.id]

    return sorted(due, key=turn)


def describe(
    site: Site, wikimedia: Wikimedia, due: Sequence[Film], report: Report, tally: Tally
) -> None:
    """`tally` is kept up to date, so it holds after a failure too."""
    with site.database.reading() as connection:
        lack_facts = {film.id for film in _due(due, answers.times(connection, Source.WIKIDATA))}
    changed_before = tally.changed
    try:
        for done, batch in enumerate(in_batches(due, FILMS_PER_QUERY)):
            report("Fetching facts and summaries", done * FILMS_PER_QUERY / len(due))
            to_ask = [film for film in batch if film.id in lack_facts]
            is_answered = _fetch_facts(site, wikimedia, to_ask, tally)
            with_facts = [film.id for film in batch if is_answered or film.id not in lack_facts]
            _fetch_articles(site, wikimedia, with_facts, tally)
    finally:
        if tally.changed > changed_before:
            with site.database.writing() as connection:  # search learns the films' other titles
                site_values.count_up(connection, site_values.Name.CATALOGUE_REVISION)


def fetch_items(wikimedia: Wikimedia, imdb_ids: Sequence[str]) -> dict[str, Item]:
    items: dict[str, Item] = {}
    for batch in in_batches(list(dict.fromkeys(imdb_ids)), FILMS_PER_QUERY):
        items |= read_items(wikimedia.select(wikidata.facts_query, batch))
    return items


def store_answer(
    site: Site, connection: Connection, source: Source, stated: Mapping[int, Facts]
) -> int:
    """Returns how many films have new facts. Empty facts erase nothing."""
    before = films.facts_from(connection, source, stated)
    news = {
        each: facts for each, facts in stated.items() if facts not in (Facts(), before.get(each))
    }
    if news:
        films.put_facts(connection, source, news)
        outdate_snapshots(site, connection)
    answers.note(connection, source, stated)
    return len(news)


def _due(among: Iterable[Film], answered_at: Mapping[int, datetime]) -> list[Film]:
    now = datetime.now(UTC)

    def is_fresh(film: Film) -> bool:
        is_recent = (film.year or 0) >= now.year - YEARS_OF_BEING_NEW
        return now - answered_at[film.id] < (FRESH_IF_RECENT if is_recent else FRESH_OTHERWISE)

    return [film for film in among if film.id not in answered_at or not is_fresh(film)]


def _fetch_facts(site: Site, wikimedia: Wikimedia, batch: Sequence[Film], tally: Tally) -> bool:
    """Returns whether the answer held anything."""
    imdb_ids = {film.id: film.imdb_id for film in batch if film.imdb_id}
    if not (items := fetch_items(wikimedia, list(imdb_ids.values()))):
        tally.unanswered += len(batch)
        return False
    stated = {
        film_id: items[imdb_id].facts if imdb_id in items else Facts()
        for film_id, imdb_id in imdb_ids.items()
    }
    with site.database.writing() as connection:
        tally.changed += store_answer(site, connection, Source.WIKIDATA, stated)
    return True


def _fetch_articles(
    site: Site, wikimedia: Wikimedia, film_ids: Sequence[int], tally: Tally
) -> None:
    with site.database.reading() as connection:
        linked = films.facts_from(connection, Source.WIKIDATA, film_ids)
    titles = {film_id: facts.article for film_id, facts in linked.items() if facts.article}
    stated = dict.fromkeys(set(film_ids) - titles.keys(), Facts())
    for some in in_batches(list(titles), wikipedia.MOST_TITLES):
        articles = wikimedia.articles(list(dict.fromkeys(titles[each] for each in some)))
        for film_id in some:
            # A title can lead on to the novel, to the director or to a list of namesakes.
            article = articles.get(titles[film_id])
            is_own = article and article.wikidata_id == linked[film_id].wikidata_id
            stated[film_id] = article.facts if article and is_own else Facts()
    with site.database.writing() as connection:
        tally.changed += store_answer(site, connection, Source.WIKIPEDIA, stated)
    tally.summaries += sum(1 for each in stated.values() if each.summary)
