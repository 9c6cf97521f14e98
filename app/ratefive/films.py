"""A film, as every layer of the application passes it around."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Protocol, Self

IdKind = Literal["imdb_id", "movielens_id", "tmdb_id"]
ID_KINDS: tuple[IdKind, ...] = ("imdb_id", "movielens_id", "tmdb_id")  # the most trusted first


class OutsideId(NamedTuple):
    kind: IdKind
    value: str


class HasOutsideIds(Protocol):
    @property
    def movielens_id(self) -> int | None: ...
    @property
    def imdb_id(self) -> str | None: ...
    @property
    def tmdb_id(self) -> int | None: ...


def outside_ids(film: HasOutsideIds) -> list[OutsideId]:
    values = ((kind, getattr(film, kind)) for kind in ID_KINDS)
    return [OutsideId(kind, str(value)) for kind, value in values if value is not None]


@dataclass(frozen=True)
class Facts:
    """What one source says about a film, or what all say together. Empty means unknown."""

    summary: str | None = None
    runtime: int | None = None  # minutes
    directors: tuple[str, ...] = ()
    writers: tuple[str, ...] = ()
    cast: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()  # named in English
    countries: tuple[str, ...] = ()
    studios: tuple[str, ...] = ()
    other_titles: tuple[str, ...] = ()
    oscars: int | None = None
    revenue: int | None = None  # US dollars


@dataclass(frozen=True)
class Film:
    id: int
    title: str  # as people say it: "The Matrix"
    year: int | None
    genres: tuple[str, ...]
    other_titles: tuple[str, ...] = ()
    movielens_id: int | None = None
    imdb_id: str | None = None  # "tt0133093"
    tmdb_id: int | None = None
    facts: Facts = field(default_factory=Facts)
    fact_sources: tuple[str, ...] = ()

    def also_called(self, titles: Iterable[str]) -> Self:
        by_case = {title.casefold(): title for title in (*self.other_titles, *titles)}
        by_case.pop(self.title.casefold(), None)
        return replace(self, other_titles=tuple(by_case.values()))
