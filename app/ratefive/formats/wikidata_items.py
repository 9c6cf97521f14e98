"""What Wikidata's statements say about a film."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from urllib.parse import unquote

from ratefive.domain import origins
from ratefive.domain.films import Facts
from ratefive.formats import wikidata_grades as grades
from ratefive.formats.records import ListedFilm
from ratefive.formats.wikidata import ARTICLE, ENTITY, FILM_CLASSES, Answer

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
_ACADEMY_AWARD = "Q19020"
_US_DOLLAR = "Q4917"
_THEATRICAL_VERSION = "Q26225765"
# Film series, film trilogy, film franchise and media franchise.
# Critics' lists are filed as series too, and must be left out.
_SERIES_CLASSES = ("Q24856", "Q13593818", "Q130371093", "Q196600")
_SERIES_SUFFIX = re.compile(r" \(?(film )?(series|trilogy|franchise)\)?$", re.IGNORECASE)
_UNKNOWN_VALUE = re.compile(r"t[0-9]+|https?://.*")  # a blank node, or the address made for one


@dataclass(frozen=True)
class Item:
    """What Wikidata has under one IMDb id."""

    film: ListedFilm
    facts: Facts
    is_film: bool
    out_by: date | None


class _Statements:
    """One item's rows, by the names that the query gives its facts."""

    def __init__(self, rows: Answer) -> None:
        self._rows = [{name: cell.removeprefix(ENTITY) for name, cell in r.items()} for r in rows]

    def rows(self, *facts: str) -> Answer:
        return [row for fact in facts for row in self._rows if row["fact"] == fact]

    def values(self, *facts: str) -> list[str]:
        return [row["value"] for row in self.rows(*facts)]

    def labels(self, *facts: str) -> tuple[str, ...]:
        return _distinct(map(_label, self.rows(*facts)))

    def most_dollars(self, fact: str) -> int | None:
        amounts = (row["amount"] for row in self.rows(fact) if row.get("unit") == _US_DOLLAR)
        return max(_numbers(amounts), default=None)


def read_items(answer: Answer) -> dict[str, Item]:
    """The answer to `facts_query`, by IMDb id."""
    rows_of: defaultdict[tuple[str, str], Answer] = defaultdict(list)
    for row in answer:
        rows_of[row["imdb"], row["item"].removeprefix(ENTITY)].append(row)
    # Where a film shares its id with a later cut of it, the film has the most said about it.
    fullest_last = sorted(rows_of.items(), key=lambda each: len(each[1]))
    return {imdb: _item(imdb, item, _Statements(rows)) for (imdb, item), rows in fullest_last}


def _item(imdb_id: str, wikidata_id: str, stated: _Statements) -> Item:
    names = stated.values("label", "mul", "title", "alias")
    titles = _distinct(each for each in names if not _UNKNOWN_VALUE.fullmatch(each))
    out_by = min(filter(None, map(_out_by, stated.values("date"))), default=None)
    kinds = " / ".join(stated.labels("genre", "class")).casefold().replace("live-action", "")
    film = ListedFilm(
        source_id=wikidata_id,
        title=next(iter(titles), ""),
        year=out_by.year if out_by else None,
        genres=tuple(genre for genre, words in _GENRES.items() if re.search(words, kinds)),
        imdb_id=imdb_id,
        tmdb_id=min(_numbers(stated.values("tmdb")), default=None),
    )
    is_film = any(each in FILM_CLASSES for each in stated.values("class"))
    return Item(film, _facts(film, titles, stated), is_film, out_by)


def _facts(film: ListedFilm, titles: tuple[str, ...], stated: _Statements) -> Facts:
    languages = origins.languages(stated.labels("language"))
    oscars = {row["value"] for row in stated.rows("award") if row.get("kind") == _ACADEMY_AWARD}
    address = next(iter(stated.values("article")), "")
    series, series_place = _series(stated.rows("series"))
    return Facts(
        runtime=_runtime(stated.rows("seconds")),
        directors=stated.labels("director"),
        writers=stated.labels("writer"),
        cast=stated.labels("cast", "voice"),
        languages=languages,
        language=languages[0] if len(languages) == 1 else None,  # the only, or the preferred one
        countries=origins.countries(stated.labels("country")),
        studios=stated.labels("studio"),
        other_titles=titles,
        keywords=stated.labels("subject"),
        oscars=len(oscars) or None,
        budget=stated.most_dollars("budget"),
        revenue=stated.most_dollars("revenue"),  # the world's, not one country's
        wikidata_id=film.source_id,
        article=unquote(address.removeprefix(ARTICLE)).replace("_", " ") or None,
        min_age=grades.min_age(stated.values("us", "british")),
        series=series,
        series_place=series_place,
        seen=grades.seen(max(_numbers(stated.values("sitelinks")), default=0), film.year),
        regard=grades.regard((r.get("reviewer", ""), r["value"]) for r in stated.rows("score")),
    )


def _runtime(rows: Answer) -> int | None:
    """Other cuts are left out. They aren't always marked, so the shortest of the rest counts."""
    in_cinemas = (row for row in rows if row.get("cut") in (None, _THEATRICAL_VERSION))
    seconds = min(_numbers(row.get("amount", "") for row in in_cinemas), default=0)
    return round(seconds / 60) or None


def _series(rows: Answer) -> tuple[str | None, int | None]:
    """Of several, the one where the film comes earliest: its own trilogy, not its universe."""
    found = [
        (_SERIES_SUFFIX.sub("", _label(row)), min(_numbers([row.get("place", "")]), default=None))
        for row in rows
        if row.get("kind") in _SERIES_CLASSES and _label(row)
    ]
    return min(found, key=lambda each: (each[1] is None, each[1], each[0]), default=(None, None))


def _label(row: dict[str, str]) -> str:
    return row.get("en") or row.get("mul", "")


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, names)))


def _numbers(values: Iterable[str]) -> list[int]:
    found = (re.fullmatch(r"\+?([1-9][0-9]{0,14})(?:\.[0-9]*)?", value) for value in values)
    return [int(each[1]) for each in found if each]


def _out_by(timestamp: str) -> date | None:
    try:
        day = date.fromisoformat(timestamp[:10])
    except ValueError:
        return None
    # A bare year is written as the first of January, and the film may not come until December.
    return day.replace(month=12, day=31) if (day.month, day.day) == (1, 1) else day
