"""Questions for Wikidata's query service, in standard SPARQL, and the rows that answer them.

Each query starts from a list of values, which an index finds. Patterns that match millions of
statements are OPTIONAL, so that a query planner can't choose to start from them.
"""

import calendar
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

# Wikipedias with an article on the film. Lower brings more local hits, and many more films that
# nobody here will have heard of.
SITELINKS_OF_A_NOTABLE_FILM = 12

# Listed, because walking the tree of subclasses is what makes a query time out.
FILM_CLASSES = (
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
ENTITY = "http://www.wikidata.org/entity/"
ARTICLE = "https://en.wikipedia.org/wiki/"

_PREFIXES = f"""PREFIX wd: <{ENTITY}>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX p: <http://www.wikidata.org/prop/>
PREFIX ps: <http://www.wikidata.org/prop/statement/>
PREFIX psv: <http://www.wikidata.org/prop/statement/value/>
PREFIX psn: <http://www.wikidata.org/prop/statement/value-normalized/>
PREFIX pq: <http://www.wikidata.org/prop/qualifier/>
PREFIX wikibase: <http://wikiba.se/ontology#>
PREFIX schema: <http://schema.org/>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>"""
_FILM_WITH_AN_ID = f"""OPTIONAL {{ ?item wdt:P345 ?imdb }}
    OPTIONAL {{ ?item wdt:P31 ?class }}
    OPTIONAL {{ ?item wikibase:sitelinks ?sitelinks }}
    FILTER(BOUND(?imdb) && ?class IN ({", ".join(f"wd:{each}" for each in FILM_CLASSES)}))"""
_RANK = "OPTIONAL { ?statement wikibase:rank ?rank }"
_AMOUNT = "OPTIONAL { ?value wikibase:quantityAmount ?amount ; wikibase:quantityUnit ?unit }"
_KIND = "OPTIONAL { ?value wdt:P31 ?kind }"
# One row a statement. Columns side by side would multiply cast by genres by dates.
# Each pattern must bind ?value, or the label of every item in Wikidata would be joined to it.
_PATTERNS = {
    "label": '?item rdfs:label ?value FILTER(LANG(?value) = "en")',
    # "mul" stands for all languages. Many items have it in place of English.
    "mul": '?item rdfs:label ?value FILTER(LANG(?value) = "mul")',
    "alias": '?item skos:altLabel ?value FILTER(LANG(?value) IN ("en", "mul"))',
    "article": f'?value schema:about ?item FILTER(STRSTARTS(STR(?value), "{ARTICLE}"))',
    "sitelinks": "?item wikibase:sitelinks ?value",
    # wdt: gives the statements of the best rank, and never a deprecated one.
    "class": "?item wdt:P31 ?value",
    "date": "?item wdt:P577 ?value",
    "title": "?item wdt:P1476 ?value",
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
    "award": f"?item wdt:P166 ?value {_KIND}",
    # p: gives every statement, with its qualifiers.
    "us": f"?item p:P1657 ?statement . ?statement ps:P1657 ?value {_RANK}",
    "british": f"?item p:P2629 ?statement . ?statement ps:P2629 ?value {_RANK}",
    "budget": f"?item p:P2130 ?statement . ?statement psv:P2130 ?value {_RANK} {_AMOUNT}",
    "revenue": f"?item p:P2142 ?statement . ?statement psv:P2142 ?value {_RANK} {_AMOUNT}",
    "seconds": f"?item p:P2047 ?statement . ?statement psn:P2047 ?value {_RANK} {_AMOUNT} "
    "OPTIONAL { ?statement pq:P518 ?cut }",
    "score": f"?item p:P444 ?statement . ?statement ps:P444 ?value {_RANK} "
    "OPTIONAL { ?statement pq:P447 ?reviewer }",
    "series": f"?item p:P179 ?statement . ?statement ps:P179 ?value {_RANK} {_KIND} "
    "OPTIONAL { ?statement pq:P1545 ?place }",
}
_DEPRECATED = "http://wikiba.se/ontology#DeprecatedRank"
_IMDB_ID = re.compile(r"tt[0-9]{7,10}")

Answer = list[dict[str, str]]


def facts_query(imdb_ids: Sequence[str]) -> str:
    return _facts_of(_values("imdb", map(_literal, imdb_ids)))


def facts_of_items_query(wikidata_ids: Sequence[str]) -> str:
    items = (f"wd:{each}" for each in wikidata_ids if re.fullmatch("Q[0-9]+", each))
    return _facts_of(_values("item", items))


def tmdb_query(tmdb_ids: Sequence[int]) -> str:
    return _with_control_row(f"""SELECT ?imdb WHERE {{
      {_values("tmdb", (_literal(str(each)) for each in tmdb_ids))}
      ?item wdt:P4947 ?tmdb OPTIONAL {{ ?item wdt:P345 ?imdb }}
    }}""")


def titles_query(titles: Sequence[str]) -> str:
    """The films with exactly these names."""
    names = (f"{_literal(title)}@{language}" for title in titles for language in ("en", "mul"))
    return _with_control_row(f"""SELECT ?imdb ?title ?sitelinks (MIN(YEAR(?date)) AS ?year) WHERE {{
      {_values("title", names)}
      {{ ?item rdfs:label ?title }} UNION {{ ?item skos:altLabel ?title }}
      {_FILM_WITH_AN_ID}
      OPTIONAL {{ ?item wdt:P577 ?date }} FILTER(isLiteral(?date))
    }} GROUP BY ?imdb ?title ?sitelinks""")


def notable_query(year: int, months: Sequence[int]) -> str:
    """The well-known films with a release in these months, the best known first."""
    # Each day is named, because without a hint Blazegraph reads every date to find a range.
    days = (
        f'"{year}-{month:02}-{day + 1:02}T00:00:00Z"^^xsd:dateTime'
        for month in months
        for day in range(calendar.monthrange(year, month)[1])
    )
    query = _with_control_row(f"""SELECT DISTINCT ?imdb ?sitelinks WHERE {{
      {_values("date", days)}
      ?item wdt:P577 ?date .
      {_FILM_WITH_AN_ID}
      FILTER(?sitelinks >= {SITELINKS_OF_A_NOTABLE_FILM})
    }}""")
    return f"{query} ORDER BY DESC(?sitelinks)"


def is_answer(reply: Any) -> bool:
    """With no row, the service gave nothing. With only the control row, it knows no such film."""
    return bool(reply.get("results", {}).get("bindings"))


def read_answer(reply: Any) -> Answer:
    """The rows that have a film's IMDb id and aren't deprecated, each as its variables' values."""
    bindings = reply["results"]["bindings"]
    rows = ({name: cell["value"] for name, cell in row.items()} for row in bindings)
    with_id = (row for row in rows if _IMDB_ID.fullmatch(row.get("imdb", "")))
    return [row for row in with_id if row.get("rank") != _DEPRECATED]


def _facts_of(films: str) -> str:
    branches = (f'{{ {pattern} BIND("{name}" AS ?fact) }}' for name, pattern in _PATTERNS.items())
    columns = "?imdb ?item ?fact ?value ?en ?mul ?rank ?kind ?amount ?unit ?cut ?reviewer ?place"
    return _with_control_row(f"""SELECT {columns} WHERE {{
      {films}
      ?item wdt:P345 ?imdb .
      {" UNION ".join(branches)}
      OPTIONAL {{ ?value rdfs:label ?en FILTER(LANG(?en) = "en") }}
      OPTIONAL {{ ?value rdfs:label ?mul FILTER(LANG(?mul) = "mul") }}
    }}""")


def _with_control_row(query: str) -> str:
    """Also asks for something that Wikidata always knows: how many articles "film" has."""
    control = "wd:Q11424 wikibase:sitelinks ?control"
    return f"{_PREFIXES}\nSELECT * WHERE {{ {{ {query} }} UNION {{ {control} }} }}"


def _values(variable: str, terms: Iterable[str]) -> str:
    return f"VALUES ?{variable} {{ {' '.join(terms)} }}"


def _literal(text: str) -> str:
    # SPARQL resolves \u escapes before it parses, so no backslash may reach it from a title.
    printable = "".join(each for each in text if each.isprintable() and each != "\\")
    return json.dumps(printable, ensure_ascii=False)
