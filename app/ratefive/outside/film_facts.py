"""What a media server says of a film, in the catalogue's terms. A senseless value is unknown."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ratefive.domain import origins
from ratefive.domain.films import Facts, imdb_id_of
from ratefive.outside.certificates import min_age

MOST_NAMES = 20  # further down the bill, a shared name says little about two films
LONGEST_NAME = 300
LONGEST_SUMMARY = 2000
YEARS = range(1870, 2200)
MINUTES = range(1, 60_000)

# The catalogue's genres, by how a server's begin in English, German, French, Spanish and Italian.
_GENRES = {
    "Action": "action|acción|azione|martial arts",
    "Adventure": "adventure|abenteuer|av+entur",
    "Animation": "anima[tcz]|anime",
    "Children": "children|kids|famil|famiglia",
    "Comedy": "com+[eé]d|komödie",
    "Crime": "crime|krimi",
    "Documentary": "do[ck]ument",
    "Drama": "dram",
    "Fantasy": "fantas[ytí]",
    "Film-Noir": "noir",
    "Horror": "horr|terror$",
    "Musical": "m[uú]si[ckq]",
    "Mystery": "myst[eè]r|mister",
    "Romance": "roman[ct]|liebesfilm",
    "Sci-Fi": "sci-?fi|science.fiction|ciencia ficción|fantascienza",
    "Thriller": "thriller|suspense",
    "War": r"war\b|krieg|guerr|bélica",
    "Western": "western",
}
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def text(raw: str | None, longest: int = LONGEST_NAME) -> str:
    line = " ".join(_CONTROLS.sub(" ", raw or "").split())
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


def year(number: int | None) -> int | None:
    return number if number and number in YEARS else None


def imdb_id(raw: str | None) -> str | None:
    found = re.fullmatch(r"tt0*([1-9][0-9]{0,9})", text(raw).lower())
    return imdb_id_of(int(found[1])) if found else None


def tmdb_id(raw: str | None) -> int | None:
    found = re.fullmatch(r"0*([1-9][0-9]{0,8})", text(raw))
    return int(found[1]) if found else None


def genres(names: Iterable[str | None]) -> tuple[str, ...]:
    """Those that the catalogue has no name for, such as History, are left out."""
    return tuple(sorted({genre for name in _names(names) for genre in _genres_in(name)}))


def facts(
    *,
    summary: str | None,
    seconds: int,
    directors: Iterable[str | None],
    writers: Iterable[str | None],
    cast: Iterable[str | None],
    countries: Iterable[str | None],
    original_title: str | None,
    certificates: Iterable[str | None],
) -> Facts:
    minutes = (seconds + 30) // 60
    ages = (min_age(text(each)) for each in certificates)
    return Facts(
        summary=text(summary, LONGEST_SUMMARY) or None,
        runtime=minutes if minutes in MINUTES else None,
        directors=_names(directors),
        writers=_names(writers),
        cast=_names(cast),
        countries=origins.countries(_names(countries)),
        other_titles=_names([original_title]),
        min_age=max((age for age in ages if age is not None), default=None),
    )


def _names(raw: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(text, raw))))[:MOST_NAMES]


@lru_cache(maxsize=256)
def _genres_in(name: str) -> tuple[str, ...]:
    """Some name two, as "Action & Adventure" does."""
    return tuple(
        genre for genre, start in _GENRES.items() if re.search(rf"\b(?:{start})", name.lower())
    )
