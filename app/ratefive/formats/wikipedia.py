"""Questions for Wikipedia's Action API, and what its answers say."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from ratefive.domain.films import POSTER_ORIGINS, Facts

MOST_TITLES = 20  # the API gives no more extracts in one reply
LONGEST_SUMMARY = 700  # characters: an article's opening paragraph, without its box office
POSTER_WIDTH = 330  # one of the sizes that Wikimedia keeps ready
LEAST_POSTER_SHAPE = 1.2  # height to width; a flatter picture is a logo or a still
MOST_FOUND = 5  # by one search
MOST_WORDS = 12  # of one search

_WORD = re.compile(r"\w+(?:['.]\w+)*")
_YEAR = re.compile(r"(18|19|20)[0-9]{2}")
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.!?])\s")  # not after an initial, "Dr." or "Jr."


@dataclass(frozen=True)
class Article:
    wikidata_id: str | None  # what it is about
    facts: Facts


def articles_query(titles: Sequence[str]) -> dict[str, str]:
    return {
        "action": "query",
        "format": "json",
        "formatversion": "2",
        "redirects": "1",
        "prop": "extracts|pageimages|pageprops",
        "exintro": "1",
        "explaintext": "1",
        "exlimit": str(MOST_TITLES),
        "piprop": "thumbnail",
        "pithumbsize": str(POSTER_WIDTH),
        "pilicense": "any",  # few posters are free
        "ppprop": "wikibase_item",
        "titles": "|".join(titles),
    }


def search_query(typed: str) -> dict[str, str] | None:
    """For articles on films with every word in their title. None if no word was typed."""
    words = _WORD.findall(typed.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))[:MOST_WORDS]
    # A year is in the title only where it tells namesakes apart, but it is always in the text.
    terms = [f'"{word}"' if _YEAR.fullmatch(word) else f'intitle:"{word}"' for word in words]
    if len(words) == 1:  # "1917" is a title
        terms = [f'intitle:"{words[0]}"']
    query = {
        "action": "query",
        "format": "json",
        "formatversion": "2",
        "generator": "search",
        "gsrsearch": " ".join([*terms, 'hastemplate:"Infobox film"']),
        "gsrlimit": str(MOST_FOUND),
        "prop": "pageprops",
        "ppprop": "wikibase_item",
    }
    return query if words else None


def is_search_answer(reply: Any) -> bool:
    """A search that finds nothing has no "query"."""
    return "batchcomplete" in reply


def read_search(reply: Any) -> list[str]:
    """The Wikidata ids of what was found, the best match first."""
    pages = sorted(reply.get("query", {}).get("pages", ()), key=lambda page: page["index"])
    return [item for page in pages if (item := page.get("pageprops", {}).get("wikibase_item"))]


def is_articles_answer(reply: Any) -> bool:
    """Even an article that doesn't exist is listed, as missing."""
    return bool(reply.get("query", {}).get("pages"))


def read_articles(titles: Sequence[str], parts: Sequence[Mapping[str, Any]]) -> dict[str, Article]:
    """By the title asked for. `parts` are the "query" of a reply and of its continuations."""
    pages: dict[str, dict[str, Any]] = {}
    for part in parts:
        for page in part.get("pages", ()):
            pages.setdefault(page["title"], {}).update(page)
    found = {title: title for title in titles}
    for step in ("normalized", "redirects"):
        moves = {move["from"]: move["to"] for part in parts for move in part.get(step, ())}
        found = {asked: moves.get(title, title) for asked, title in found.items()}
    return {asked: _article(pages[title]) for asked, title in found.items() if title in pages}


def _article(page: Mapping[str, Any]) -> Article:
    facts = Facts(
        summary=_shortened(page.get("extract", "")) or None,
        article=page["title"],
        poster=_poster(page["thumbnail"]) if "thumbnail" in page else None,
    )
    return Article(page.get("pageprops", {}).get("wikibase_item"), facts)


def _shortened(extract: str) -> str:
    text = " ".join(extract.split())
    if len(text) <= LONGEST_SUMMARY:
        return text
    ends = [end.start() for end in _SENTENCE_END.finditer(text, 0, LONGEST_SUMMARY)]
    return text[: ends[-1]] if ends else text[:LONGEST_SUMMARY].rsplit(" ", 1)[0] + "…"


def _poster(thumbnail: Mapping[str, Any]) -> str | None:
    address = urlsplit(str(thumbnail["source"]))
    is_allowed = f"{address.scheme}://{address.netloc}" in POSTER_ORIGINS
    is_upright = thumbnail["height"] >= LEAST_POSTER_SHAPE * thumbnail["width"]
    return address.geturl() if is_allowed and is_upright else None
