"""What the readers of data sets return."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class ListedFilm:
    """A film as a data set lists it."""

    source_id: str  # the data set's own id
    title: str  # as people say it: "The Matrix"
    year: int | None
    genres: tuple[str, ...]
    other_titles: tuple[str, ...] = ()
    movielens_id: int | None = None
    imdb_id: str | None = None  # "tt0133093"
    tmdb_id: int | None = None
    tags: tuple[tuple[str, int], ...] = ()  # with how many people gave each, commonest first
    own_id: str | None = None  # in someone's own table, where it is all that tells namesakes apart
    creators: tuple[str, ...] = ()
    summary: str | None = None


@dataclass(frozen=True)
class ListedPerson:
    source_id: str
    age: int | None = None  # in 1M, where a band starts: 1, 18, 25, 35, 45, 50 or 56
    gender: str | None = None
    occupation: str | None = None


@dataclass(frozen=True)
class DataSetFile:
    """A whole data set, checked. A person may rate a film more than once; rows keep file order."""

    name: str
    films: list[ListedFilm]
    people: list[ListedPerson]
    person_rows: NDArray[np.int32]  # (ratings,) positions in `people`
    film_rows: NDArray[np.int32]  # (ratings,) positions in `films`
    values: NDArray[np.float32]  # (ratings,) on the data set's own scale
    rated_at: NDArray[np.int64]  # (ratings,) Unix seconds, 0 where unknown
    scale: tuple[float, float]  # the lowest and highest rating that can be given
    item_noun: str = "film"
    is_movielens: bool = True


@dataclass(frozen=True)
class TablePair:
    """How to read a ratings table and the table of its items."""

    items: Path
    noun: str
    scale: tuple[float, float]
    person_column: str
    item_column: str
    rating_column: str
    id_column: str
    title_column: str
    time_column: str | None = None
    year_column: str | None = None
    genres_column: str | None = None
    creator_column: str | None = None
    summary_column: str | None = None
