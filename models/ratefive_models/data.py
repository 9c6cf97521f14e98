"""What every model takes in. People and films are row numbers; stars run up to five."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Rows = NDArray[np.int32]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

# Called often with the share of the work that is done, from 0 to 1. It may raise to stop the work.
OnProgress = Callable[[float], None]

LOWEST_STARS = 0.5
HIGHEST_STARS = 5.0
LOVED_STARS = 4.0
DUD_STARS = 2.5


def no_rows() -> Rows:
    return np.empty(0, np.int32)


@dataclass(frozen=True)
class History:
    """All that one person has told us. No film appears twice."""

    films: Rows  # (ratings,)
    stars: Floats  # (ratings,)
    seen: Rows = field(default_factory=no_rows)  # watched, but not rated
    dismissed: Rows = field(default_factory=no_rows)  # "not for me"
    unseen: Rows = field(default_factory=no_rows)  # "haven't seen it"
    watchlist: Rows = field(default_factory=no_rows)


@dataclass(frozen=True)
class Ratings:
    """A sparse people × films matrix, grouped by person, with each pair at most once."""

    starts: NDArray[np.int64]  # (people + 1,) where each person's ratings begin
    films: Rows  # (ratings,)
    stars: Floats  # (ratings,)
    film_count: int

    @classmethod
    def from_triples(
        cls,
        people: ArrayLike,
        films: ArrayLike,
        stars: ArrayLike,
        *,
        person_count: int,
        film_count: int,
    ) -> Self:
        person_rows = np.asarray(people, np.int32)
        order = np.argsort(person_rows, kind="stable")
        starts = np.zeros(person_count + 1, np.int64)
        np.cumsum(np.bincount(person_rows, minlength=person_count), out=starts[1:])
        return cls(
            starts,
            np.asarray(films, np.int32)[order],
            np.asarray(stars, np.float32)[order],
            film_count,
        )

    @property
    def person_count(self) -> int:
        return len(self.starts) - 1

    def people(self) -> Rows:
        """The person who gave each rating, shape (ratings,)."""
        return np.repeat(np.arange(self.person_count, dtype=np.int32), np.diff(self.starts))

    def history(self, person: int) -> History:
        own = slice(self.starts[person], self.starts[person + 1])
        return History(self.films[own], self.stars[own])

    def only(self, kept: Mask) -> Self:
        """The ratings where `kept` is true. People and films keep their row numbers."""
        kept_before = np.concatenate(([0], np.cumsum(kept, dtype=np.int64)))
        return type(self)(
            kept_before[self.starts], self.films[kept], self.stars[kept], self.film_count
        )


@dataclass(frozen=True)
class Description:
    """What is known about one film, apart from its ratings."""

    title: str
    year: int | None = None
    genres: tuple[str, ...] = ()
    directors: tuple[str, ...] = ()
    writers: tuple[str, ...] = ()
    cast: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()  # repeated as often as people gave them
    summary: str = ""
    runtime: int | None = None
    languages: tuple[str, ...] = ()
