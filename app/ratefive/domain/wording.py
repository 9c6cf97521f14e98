"""The words that follow from what a site recommends: films are seen, and books are read."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Wording:
    seen: str
    watchlist: str
    made_by: str
    night: str
    makers: str


_WORDINGS = {
    "film": Wording("seen", "watchlist", "Directed by", "movie night", "directors"),
    "book": Wording("read", "reading list", "By", "book club", "authors"),
}
_FOR_ANYTHING = Wording("tried", "wish list", "By", "group choice", "makers")


def wording_for(noun: str) -> Wording:
    return _WORDINGS.get(noun, _FOR_ANYTHING)


def plural(noun: str) -> str:
    if noun.endswith("ies"):  # "series"
        return noun
    if re.search("[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "x", "ch", "sh")) else f"{noun}s"


def with_article(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"


def with_year(title: str, year: int | None) -> str:
    return f"{title} ({year})" if year else title


def stars_in_words(stars: float) -> str:
    return f"{stars:g} star" if stars == 1 else f"{stars:g} stars"
