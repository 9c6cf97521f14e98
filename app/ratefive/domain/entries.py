"""What a visitor can say about a film."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from ratefive.domain.errors import BadInputError

HALF_STARS = tuple(step / 2 for step in range(1, 11))
SITE = "site"  # the source of an entry that was given on a page


class Kind(StrEnum):
    """From the one that says most about a film to the one that says least."""

    RATED = "rated"
    DISMISSED = "dismissed"  # "not for me"
    SEEN = "seen"  # watched, but not rated
    WATCHLIST = "watchlist"
    UNSEEN = "unseen"  # "haven't seen it"


@dataclass(frozen=True)
class Answer:
    """All that a person says about one film now, such as seen and on the watchlist."""

    kind: Kind  # the one that says most
    stars: float | None = None  # only for a rating
    also: frozenset[Kind] = frozenset()

    def __post_init__(self) -> None:
        if self.kind is Kind.RATED and self.stars not in HALF_STARS:
            raise BadInputError("Stars run from 0.5 to 5, in steps of a half.")

    def says(self, kind: Kind) -> bool:
        return kind == self.kind or kind in self.also

    def joined(self, other: "Answer") -> "Answer":
        kinds = {self.kind, *self.also, other.kind, *other.also}
        return _of_kinds(kinds, self.stars or other.stars)


Answers = Mapping[int, Answer]  # by film id


@cache
def answer(kind: str, stars: float | None = None) -> Answer:
    """There are only a few, so a long history shares them."""
    return Answer(Kind(kind), stars)


def _of_kinds(kinds: Collection[Kind], stars: float | None) -> Answer:
    first, *rest = (kind for kind in Kind if kind in kinds)
    return Answer(first, stars, frozenset(rest))


class Removal(NamedTuple):
    """What a visitor took back. It names the entries, so a merge brings no others under it."""

    entry_ids: Sequence[int]
    imported_stars: Sequence[float | None]  # that files had given, and may not give again


@dataclass(frozen=True)
class Entry:
    """One thing that a visitor said about a film, on a page or in a file."""

    id: int
    film_id: int
    kind: Kind
    stars: float | None
    date: datetime | None  # when they said it, which a file may not tell
    arrived_at: datetime  # when this site heard of it
    source: str
    row_id: int | None = None  # the imported row that gave it
    removal: Removal | None = None  # if all that it does is take others back

    @property
    def is_from_a_page(self) -> bool:
        """Also true when it has come back in an export of ours."""
        return self.source == SITE
