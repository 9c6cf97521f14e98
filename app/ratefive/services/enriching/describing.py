"""Facts from Wikidata and summaries from Wikipedia, for the films that have not been asked about.

An empty answer is stored too. What is stored is thus the record of how far the job has come.
"""

from collections.abc import Mapping, Sequence

from ratefive.domain.films import Facts, Film, Source
from ratefive.formats import wikidata, wikipedia
from ratefive.formats.wikidata_items import Item, read_items
from ratefive.services.catalogue.films import active_data_set
from ratefive.services.enriching.retraining import outdate_snapshots
from ratefive.services.enriching.wikimedia import Wikimedia
from ratefive.services.jobs.progress import Report
from ratefive.services.site import Site
from ratefive.store import films, site_values
from ratefive.store.catalogue import catalogue_audiences
from ratefive.store.database import in_batches

FILMS_PER_QUERY = 100  # more would save requests, and run into the query service's time limit


def describe_films(site: Site, wikimedia: Wikimedia, report: Report) -> int:
    """Returns how many films got a summary."""
    waiting = _waiting(site)
    summaries = 0
    for done, batch in enumerate(in_batches(waiting, FILMS_PER_QUERY)):
        report("Fetching facts and summaries", done * FILMS_PER_QUERY / len(waiting))
        articles = _fetch_articles(wikimedia, _wikidata_facts(site, wikimedia, batch))
        _store(site, Source.WIKIPEDIA, articles)
        summaries += sum(1 for each in articles.values() if each.summary)
    if waiting:
        with site.database.writing() as connection:  # search learns the films' other titles
            site_values.count_up(connection, site_values.Name.CATALOGUE_REVISION)
    return summaries


def fetch_items(wikimedia: Wikimedia, imdb_ids: Sequence[str]) -> dict[str, Item]:
    items: dict[str, Item] = {}
    for batch in in_batches(list(dict.fromkeys(imdb_ids)), FILMS_PER_QUERY):
        items |= read_items(wikimedia.select(wikidata.facts_query, batch))
    return items


def _waiting(site: Site) -> list[Film]:
    """Added films, which have nothing else to be picked by, and then the most rated."""
    with site.database.reading() as connection:
        audiences = catalogue_audiences(connection, active_data_set(connection))
        added = films.added(connection)
        to_do = audiences.keys() - films.looked_up_in(connection, Source.WIKIPEDIA)
        known = films.all_without_facts(connection, "film")
    waiting = [film for film in known if film.id in to_do and film.imdb_id]
    return sorted(waiting, key=lambda film: (film.id not in added, -audiences[film.id]))


def _wikidata_facts(site: Site, wikimedia: Wikimedia, batch: Sequence[Film]) -> dict[int, Facts]:
    with site.database.reading() as connection:
        stored = films.facts_from(connection, Source.WIKIDATA, [film.id for film in batch])
    missing = {film.id: film.imdb_id for film in batch if film.imdb_id and film.id not in stored}
    items = fetch_items(wikimedia, list(missing.values()))
    fetched = {
        film_id: items[imdb_id].facts if imdb_id in items else Facts()
        for film_id, imdb_id in missing.items()
    }
    _store(site, Source.WIKIDATA, fetched)
    return stored | fetched


def _fetch_articles(wikimedia: Wikimedia, stated: Mapping[int, Facts]) -> dict[int, Facts]:
    titles = list(dict.fromkeys(each.article for each in stated.values() if each.article))
    articles: dict[str, wikipedia.Article] = {}
    for some in in_batches(titles, wikipedia.MOST_TITLES):
        articles |= wikimedia.articles(some)

    def own_article(facts: Facts) -> Facts:
        # A title can lead on to the novel, to the director or to a list of namesakes.
        article = articles.get(facts.article or "")
        return article.facts if article and article.wikidata_id == facts.wikidata_id else Facts()

    return {film_id: own_article(facts) for film_id, facts in stated.items()}


def _store(site: Site, source: Source, stated: Mapping[int, Facts]) -> None:
    if stated:
        with site.database.writing() as connection:
            films.put_facts(connection, source, stated)
            if any(each != Facts() for each in stated.values()):
                outdate_snapshots(site, connection)
