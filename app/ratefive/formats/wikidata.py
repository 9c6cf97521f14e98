"""Questions for Wikidata's query service, in SPARQL, and what its answers say."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from ratefive.domain import origins
from ratefive.domain.films import Facts
from ratefive.formats.records import ListedFilm

# Wikipedias with an article on the film. Lower brings more local hits, and many more films that
# nobody here will have heard of.
SITELINKS_OF_A_NOTABLE_FILM = 12

# Listed, because walking the tree of subclasses is what makes a query time out.
_FILM_CLASSES = (
    "Q11424",  # film
    "Q24869",  # feature film
    "Q24862",  # short film
    "Q93204",  # documentary film
    "Q202866",  # animated film
    "Q506240",  # television film
    "Q17517379",  # animated short film
    "Q20650540",  # anime film
    "Q29168811",  # animated feature film
)
_IS_FILM = "FILTER(?class IN ({}))".format(", ".join(f"wd:{each}" for each in _FILM_CLASSES))
_IN_ORDER = 'hint:Query hint:optimizer "None" .'  # each query starts from its narrowest pattern
_IN_DOLLARS = "[ wikibase:quantityAmount ?value ; wikibase:quantityUnit wd:Q4917 ]"
# One row a statement. Columns side by side would multiply cast by genres by dates.
_PATTERNS = {
    "class": "?item wdt:P31 ?value",
    "date": "?item wdt:P577 ?value",
    "title": "?item wdt:P1476 ?value",
    "alias": '?item skos:altLabel ?value FILTER(LANG(?value) = "en")',
    "tmdb": "?item wdt:P4947 ?value",
    "genre": "?item wdt:P136 ?value",
    "subject": "?item wdt:P921 ?value",
    "director": "?item wdt:P57 ?value",
    "writer": "?item wdt:P58 ?value",
    "cast": "?item wdt:P161 ?value",
    "voice": "?item wdt:P725 ?value",
    "language": "?item wdt:P364 ?value",
    "country": "?item wdt:P495 ?value",
    "studio": "?item wdt:P272 ?value",
    "oscar": "?item wdt:P166 ?value . ?value wdt:P31 wd:Q19020",
    "seconds": "?item p:P2047/psn:P2047/wikibase:quantityAmount ?value",
    "budget": f"?item p:P2130/psv:P2130 {_IN_DOLLARS}",
    "revenue": f"?item p:P2142/psv:P2142 {_IN_DOLLARS}",
    "article": "?page schema:about ?item ; schema:isPartOf <https://en.wikipedia.org/> ; "
    "schema:name ?value",
}
# MovieLens's genres, by the words that give them away in Wikidata's.
_GENRES = {
    "Action": "action|martial arts|superhero",
    "Adventure": "adventure",
    "Animation": "animated|anime|animation",
    "Children": "children's|family film",
    "Comedy": "comedy|parody|satir",
    "Crime": "crime|heist|gangster",
    "Documentary": "documentary",
    "Drama": "drama",
    "Fantasy": "fantasy",
    "Film-Noir": "noir",
    "Horror": "horror|slasher",
    "Musical": "musical",
    "Mystery": "mystery|detective",
    "Romance": "romance|romantic",
    "Sci-Fi": "science fiction",
    "Thriller": "thriller",
    "War": r"\bwar\b",
    "Western": "western",
}
_ENTITY = "http://www.wikidata.org/entity/"
# What stands for a label where an item has none, or where the value is "unknown".
_NO_LABEL = re.compile(r"[Qt][0-9]+|https?://.*")
_IMDB_ID = re.compile(r"tt[0-9]{7,10}")

Answer = list[dict[str, str]]


@dataclass(frozen=True)
class Item:
    """What Wikidata has under one IMDb id."""

    film: ListedFilm
    facts: Facts
    is_film: bool
    out_by: date | None


def facts_query(imdb_ids: Sequence[str]) -> str:
    branches = (f'{{ {pattern} . BIND("{name}" AS ?fact) }}' for name, pattern in _PATTERNS.items())
    return f"""SELECT ?imdb ?item ?itemLabel ?fact ?value ?valueLabel WHERE {{
      {_IN_ORDER}
      VALUES ?imdb {{ {" ".join(map(_literal, imdb_ids))} }}
      ?item wdt:P345 ?imdb .
      {" UNION ".join(branches)}
      SERVICE wikibase:label {{ bd:serviceParam wikibase:language "en,mul" . }}
    }}"""


def tmdb_query(tmdb_ids: Sequence[int]) -> str:
    return f"""SELECT ?imdb WHERE {{
      VALUES ?tmdb {{ {" ".join(_literal(str(each)) for each in tmdb_ids)} }}
      ?item wdt:P4947 ?tmdb ; wdt:P345 ?imdb .
    }}"""


def titles_query(titles: Sequence[str]) -> str:
    # "mul" is the label for all languages, which many items have in place of an English one.
    names = (f"{_literal(title)}@{language}" for title in titles for language in ("en", "mul"))
    return f"""SELECT ?imdb ?title (MIN(YEAR(?date)) AS ?year) WHERE {{
      {_IN_ORDER}
      VALUES ?title {{ {" ".join(names)} }}
      {{ ?item rdfs:label ?title }} UNION {{ ?item skos:altLabel ?title }}
      ?item wdt:P345 ?imdb ; wdt:P31 ?class ; wdt:P577 ?date .
      {_IS_FILM}
    }} GROUP BY ?imdb ?title"""


def notable_query(year: int, months: Sequence[int]) -> str:
    """The well-known films with a release in these months, which follow one another."""
    start, end = date(year, months[0], 1), date(year + months[-1] // 12, months[-1] % 12 + 1, 1)
    return f"""SELECT DISTINCT ?imdb ?sitelinks WHERE {{
      ?item wdt:P577 ?date . hint:Prior hint:rangeSafe true .
      FILTER(?date >= "{start}T00:00:00Z"^^xsd:dateTime && ?date < "{end}T00:00:00Z"^^xsd:dateTime)
      VALUES ?class {{ {" ".join(f"wd:{each}" for each in _FILM_CLASSES)} }}
      ?item wdt:P31 ?class ; wdt:P345 ?imdb ; wikibase:sitelinks ?sitelinks .
      FILTER(?sitelinks >= {SITELINKS_OF_A_NOTABLE_FILM})
    }} ORDER BY DESC(?sitelinks)"""


def read_answer(reply: Any) -> Answer:
    """The rows that have a film's IMDb id, each as its variables' values."""
    bindings = reply["results"]["bindings"]
    rows = ({name: cell["value"] for name, cell in row.items()} for row in bindings)
    return [row for row in rows if _IMDB_ID.fullmatch(row.get("imdb", ""))]


def read_items(answer: Answer) -> dict[str, Item]:
    """The answer to `facts_query`, by IMDb id."""
    rows_of: defaultdict[tuple[str, str], Answer] = defaultdict(list)
    for row in answer:
        rows_of[row["imdb"], row["item"]].append(row)
    # Where a film shares its id with a later cut of it, the film has the most said about it.
    fullest_last = sorted(rows_of.items(), key=lambda each: len(each[1]))
    return {imdb_id: _item(rows) for (imdb_id, _), rows in fullest_last}


def _item(rows: Answer) -> Item:
    def values(fact: str) -> list[str]:
        return [row["value"] for row in rows if row["fact"] == fact]

    def labels(*facts: str) -> tuple[str, ...]:
        return _named(row.get("valueLabel", "") for row in rows if row["fact"] in facts)

    titles = _named([rows[0].get("itemLabel", ""), *values("title"), *values("alias")])
    out_by = min(filter(None, map(_out_by, values("date"))), default=None)
    kinds = " / ".join(labels("genre", "class")).casefold().replace("live-action", "")
    film = ListedFilm(
        source_id=rows[0]["item"].removeprefix(_ENTITY),
        title=next(iter(titles), ""),
        year=out_by.year if out_by else None,
        genres=tuple(genre for genre, words in _GENRES.items() if re.search(words, kinds)),
        imdb_id=rows[0]["imdb"],
        tmdb_id=min(_amounts(values("tmdb")), default=None),
    )
    facts = Facts(
        runtime=round(min(_amounts(values("seconds")), default=0) / 60) or None,  # the first cut
        directors=labels("director"),
        writers=labels("writer"),
        cast=labels("cast", "voice"),
        languages=origins.languages(labels("language")),
        countries=origins.countries(labels("country")),
        studios=labels("studio"),
        other_titles=titles,
        keywords=labels("subject"),
        oscars=len(set(values("oscar"))) or None,
        budget=max(_amounts(values("budget")), default=None),
        revenue=max(_amounts(values("revenue")), default=None),  # the world's, not one country's
        wikidata_id=film.source_id,
        article=next(iter(values("article")), None),
    )
    is_film = any(each.removeprefix(_ENTITY) in _FILM_CLASSES for each in values("class"))
    return Item(film, facts, is_film, out_by)


def _named(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each for each in labels if each and not _NO_LABEL.fullmatch(each)))


def _amounts(values: Iterable[str]) -> list[int]:
    found = (re.fullmatch(r"\+?([1-9][0-9]{0,14})(?:\.[0-9]*)?", value) for value in values)
    return [int(each[1]) for each in found if each]


def _out_by(timestamp: str) -> date | None:
    try:
        day = date.fromisoformat(timestamp[:10])
    except ValueError:
        return None
    # A bare year is written as the first of January, and the film may not come until December.
    return day.replace(month=12, day=31) if (day.month, day.day) == (1, 1) else day


def _literal(text: str) -> str:
    # SPARQL resolves \u escapes before it parses, so no backslash may reach it from a title.
    printable = "".join(each for each in text if each.isprintable() and each != "\\")
    return json.dumps(printable, ensure_ascii=False)
