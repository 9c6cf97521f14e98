"""What films can be filtered by. A film passes a filter only if it is known to."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ratefive_models.content.moods import Moods
from ratefive_models.data import Description, Mask


@dataclass(frozen=True)
class Labels:
    """Names of which a film can have several, such as genres."""

    names: Sequence[str]  # in alphabetical order
    films: csr_array[np.bool_]  # (names, films)

    @classmethod
    def of(cls, by_film: Sequence[Collection[str]]) -> Self:
        names = sorted({name for own in by_film for name in own})
        row_of = {name: row for row, name in enumerate(names)}
        pairs = [(row_of[name], film) for film, own in enumerate(by_film) for name in set(own)]
        rows, films = np.array(pairs, np.int32).reshape(-1, 2).T
        ones = np.ones(len(pairs), np.bool_)
        return cls(names, csr_array((ones, (rows, films)), shape=(len(names), len(by_film))))

    def any_of(self, names: Collection[str]) -> Mask:
        having = np.zeros(self.films.shape[1], np.bool_)
        for row in map(self.names.index, names):
            having[self.films.indices[self.films.indptr[row] : self.films.indptr[row + 1]]] = True
        return having

    def among(self, films: Mask) -> Self:
        """As if the other films had no labels. A name that only they have goes."""
        having = self.films.copy()
        having.data &= films[having.indices]
        having.eliminate_zeros()
        kept = np.flatnonzero(np.diff(having.indptr))
        return type(self)([self.names[row] for row in kept.tolist()], having[kept])

    def counts(self) -> dict[str, int]:
        return dict(zip(self.names, np.diff(self.films.indptr).tolist(), strict=True))


@dataclass(frozen=True)
class Facets:
    years: NDArray[np.float32]  # (films,) NaN where unknown, which fails every comparison
    runtimes: NDArray[np.float32]  # (films,) likewise
    min_ages: NDArray[np.float32]  # (films,) likewise
    genres: Labels
    languages: Labels
    moods: Moods

    @classmethod
    def of(cls, films: Sequence[Description], moods: Moods) -> Self:
        return cls(
            np.array([film.year for film in films], np.float32),
            np.array([film.runtime for film in films], np.float32),
            np.array([film.min_age for film in films], np.float32),
            Labels.of([film.genres for film in films]),
            Labels.of([film.languages for film in films]),
            moods,
        )

    def among(self, films: Mask) -> Self:
        """As if nothing were known of the other films."""
        numbers = self.years, self.runtimes, self.min_ages
        years, runtimes, ages = (np.where(films, each, np.float32("nan")) for each in numbers)
        moods = replace(self.moods, degrees=self.moods.degrees * films)
        genres, languages = self.genres.among(films), self.languages.among(films)
        return type(self)(years, runtimes, ages, genres, languages, moods)

    def suiting(self, age: int | None) -> Mask:
        """The films known to suit someone of this age, or all of them if there is no age."""
        return np.ones(len(self.min_ages), np.bool_) if age is None else self.min_ages <= age
