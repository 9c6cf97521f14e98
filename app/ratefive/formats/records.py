"""What the readers of data sets return."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class ListedPerson:
    source_id: str
    age: int | None = None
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
