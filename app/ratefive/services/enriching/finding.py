"""Finds films on Wikidata by their titles, with their facts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ratefive.domain.films import MOST_YEARS_APART
from ratefive.formats import wikidata
from ratefive.formats.wikidata_items import Item, read_items
from ratefive.services.enriching.describing import FILMS_PER_QUERY, fetch_items
from ratefive.services.enriching.wikimedia import Wikimedia
from ratefive.store.database import in_batches

MOST_NAMESAKES = 5  # of a title that comes without a year

_SMALL_WORDS = {"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "the", "to", "with"}


def search_films(wikimedia: Wikimedia, typed: str) -> list[Item]:
    """For words of one title, perhaps with a year: "dune part two 2024". Best match first.

    It takes two requests. Letter case and punctuation don't matter.
    """
    found = wikimedia.search(typed)
    items = read_items(wikimedia.select(wikidata.facts_of_items_query, found)).values()
    films = (item for item in items if item.is_film)
    return sorted(films, key=lambda item: found.index(item.film.source_id))


def find_films(wikimedia: Wikimedia, titles: Iterable[tuple[str, int | None]]) -> list[Item]:
    """For whole titles, each with its year or None. A hundred take two requests.

    With a year, every film that could be meant is found: with a namesake missing, the wrong one
    would look certain. Without one, the best known are.
    """
    years: defaultdict[str, set[int | None]] = defaultdict(set)
    for title, year in titles:
        years[title].add(year)
    imdb_ids: list[str] = []
    for some in in_batches(list(years), FILMS_PER_QUERY):
        answer = wikimedia.select(_spellings_query, some)
        best_known_first = sorted(answer, key=lambda row: -int(row.get("sitelinks", 0)))
        for title in some:
            spellings = _spellings(title)
            namesakes = [row for row in best_known_first if row["title"] in spellings]
            imdb_ids += (each for year in years[title] for each in _meant(namesakes, year))
    return list(fetch_items(wikimedia, imdb_ids).values())


def _meant(namesakes: wikidata.Answer, year: int | None) -> list[str]:
    if year is None:
        return list(dict.fromkeys(row["imdb"] for row in namesakes))[:MOST_NAMESAKES]
    dated = (row for row in namesakes if "year" in row)
    return [row["imdb"] for row in dated if abs(int(row["year"]) - year) <= MOST_YEARS_APART]


def _spellings_query(titles: Sequence[str]) -> str:
    return wikidata.titles_query(sorted({each for title in titles for each in _spellings(title)}))


def _spellings(title: str) -> set[str]:
    """Wikidata's index minds letter case, and people who type don't."""
    words = title.lower().split()
    as_a_title = (
        word if place and word in _SMALL_WORDS else word.capitalize()
        for place, word in enumerate(words)
    )
    return {title, title.capitalize(), " ".join(as_a_title)}
