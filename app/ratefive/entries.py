"""What a visitor can say about a film."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from ratefive.errors import BadInputError

HALF_STARS = tuple(step / 2 for step in range(1, 11))


class Kind(StrEnum):
    RATED = "rated"
    SEEN = "seen"  # watched, but not rated
    DISMISSED = "dismissed"  # "not for me"
    WATCHLIST = "watchlist"
    UNSEEN = "unseen"  # "haven't seen it"


@dataclass(frozen=True)
class Answer:
    kind: Kind
    stars: float | None  # only for a rating

    def __post_init__(self) -> None:
        if self.kind is Kind.RATED and self.stars not in HALF_STARS:
            raise BadInputError("Stars run from 0.5 to 5, in steps of a half.")


@dataclass(frozen=True)
class Entry(Answer):
    """An answer that is stored."""

    id: int
    film_id: int
    given_at: datetime
    source: str


Answers = Mapping[int, Answer]  # by film id
