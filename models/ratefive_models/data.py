"""What every model takes in. People and films are row numbers; stars run up to five."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

Rows = NDArray[np.int32]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

# Called often with the share of the work that is done, from 0 to 1. It may raise to stop the work.
OnProgress = Callable[[float], None]
OnStage = Callable[[str, float], None]  # likewise, with the stage in plain words

LOWEST_STARS = 0.5
HIGHEST_STARS = 5.0
LOVED_STARS = 4.0
LIKED_STARS = 3.5
DUD_STARS = 2.5


def telling(genres: Sequence[str]) -> tuple[str, ...]:
    """MovieLens lists IMAX as a genre, but it says nothing of what a film is like."""
    return tuple(genre for genre in genres if genre != "IMAX")


def days_of(seconds: NDArray[np.int64]) -> NDArray[np.uint16]:
    """From Unix times. A time that can't be true counts as unknown."""
    days = seconds // 86_400
    return np.where((days > 0) & (days < 2**16), days, 0).astype(np.uint16)


def year_of(days: NDArray[np.uint16]) -> NDArray[np.int64]:
    return days.astype("datetime64[D]").astype("datetime64[Y]").astype(np.int64) + 1970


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
    groups: tuple[str, ...] = ()  # that they belong to, such as an age band


@dataclass(frozen=True)
class Ratings:
    """A sparse people × films matrix, grouped by person, with each pair at most once."""

    starts: NDArray[np.int64]  # (people + 1,) where each person's ratings begin
    films: Rows  # (ratings,)
    stars: Floats  # (ratings,)
    film_count: int
    days: NDArray[np.uint16] | None = None  # (ratings,) since 1970, if known; 0 where one is not

    @classmethod
    def from_triples(
        cls,
        people: ArrayLike,
        films: ArrayLike,
        stars: ArrayLike,
        *,
        person_count: int,
        film_count: int,
        seconds: NDArray[np.int64] | None = None,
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
            days_of(seconds[order]) if seconds is not None and seconds.any() else None,
        )

    @property
    def person_count(self) -> int:
        return len(self.starts) - 1

    def people(self) -> Rows:
        """The person who gave each rating, shape (ratings,)."""
        return np.repeat(np.arange(self.person_count, dtype=np.int32), self.lengths())

    def lengths(self) -> NDArray[np.int64]:
        """How many ratings each person has, shape (people,)."""
        return np.diff(self.starts)

    def audience(self) -> NDArray[np.int32]:
        """How many ratings each film has, shape (films,)."""
        return np.bincount(self.films, minlength=self.film_count).astype(np.int32)

    def lovers(self) -> NDArray[np.int64]:
        """How many people loved each film, shape (films,)."""
        return np.bincount(self.films[self.stars >= LOVED_STARS], minlength=self.film_count)

    def matrix(self) -> csr_array:
        """A copy, as SciPy may sort it in place."""
        parts = self.stars, self.films, self.starts.astype(np.int32)
        return csr_array(parts, shape=(self.person_count, self.film_count), copy=True)

    def ones(self) -> csr_array:
        """A matrix of who rated what."""
        return self.with_stars(np.ones_like(self.stars)).matrix()

    def with_stars(self, stars: Floats) -> Self:
        return replace(self, stars=stars)

    def history(self, person: int) -> History:
        own = slice(self.starts[person], self.starts[person + 1])
        return History(self.films[own], self.stars[own])

    def only(self, kept: Mask) -> Self:
        """The ratings where `kept` is true. People and films keep their row numbers."""
        kept_before = np.concatenate(([0], np.cumsum(kept, dtype=np.int64)))
        return self._taking(kept, kept_before[self.starts])

    def first(self, count: int) -> Self:
        """The first so many people, without a copy."""
        starts = self.starts[: count + 1]
        return self._taking(slice(starts[-1]), starts)

    def of_people(self, people: Rows) -> Self:
        """Only these people, numbered in this order."""
        lengths = self.lengths()[people]
        starts = np.concatenate(([0], np.cumsum(lengths)))
        kept = np.arange(starts[-1]) + np.repeat(self.starts[people] - starts[:-1], lengths)
        return self._taking(kept, starts)

    def of_films(self, films: Rows) -> Self:
        """Only these films, numbered in this order."""
        rows = np.full(self.film_count, -1, np.int32)
        rows[films] = np.arange(len(films))
        is_kept = (rows >= 0)[self.films]
        kept = self if is_kept.all() else self.only(is_kept)
        return replace(kept, films=rows[kept.films], film_count=len(films))

    def _taking(self, kept: NDArray[Any] | slice, starts: NDArray[np.int64]) -> Self:
        days = None if self.days is None else self.days[kept]
        return type(self)(starts, self.films[kept], self.stars[kept], self.film_count, days)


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
    budget: int | None = None
    revenue: int | None = None
    countries: tuple[str, ...] = ()
    leads: tuple[str, ...] = ()
    min_age: int | None = None
    series: str | None = None
    series_place: int | None = None
    moods: Mapping[str, int] = field(default_factory=dict)  # in degrees from 1 to 3
    # Grades from 1 to 9: how many of today's viewers have seen it, and how well they think of it.
    seen: int | None = None
    regard: int | None = None
    key: int | None = None  # by which `fans_love` names it
    fans_love: tuple[int, ...] = ()

    @property
    def loved_together(self) -> tuple[int, ...]:
        """Two films share a key here if one's fans love the other, or both's fans love a third."""
        return (self.key, *self.fans_love) if self.key else self.fans_love


@dataclass(frozen=True)
class TrainingData:
    ratings: Ratings  # the data set's
    visitor_ratings: Ratings  # private: they teach the star model about films, and nothing else
    films: Sequence[Description]
    person_keys: NDArray[np.int64]  # (people,) ids that stay the same from run to run
    film_keys: NDArray[np.int64]  # (films,) likewise
    groups: Sequence[tuple[str, ...]]  # for each person, as in `History`

    def of_people(self, people: Rows) -> Self:
        return replace(
            self,
            ratings=self.ratings.of_people(people),
            person_keys=self.person_keys[people],
            groups=[self.groups[person] for person in people],
        )

    def of_films(self, films: Rows) -> Self:
        return replace(
            self,
            ratings=self.ratings.of_films(films),
            visitor_ratings=self.visitor_ratings.of_films(films),
            films=[self.films[film] for film in films],
            film_keys=self.film_keys[films],
        )
