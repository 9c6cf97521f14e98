"""What is known about films, as columns of numbers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ratefive_models.data import Description, Floats, telling
from ratefive_models.errors import UnfitDataError

MOST_GENRES = 24  # all of MovieLens's; someone's own table may have thousands
# A fact that fewer films have says nothing about the catalogue.
LEAST_KNOWN_SHARE = 0.02


@dataclass(frozen=True)
class FactTable:
    """A fact that is hardly known, or the same for all, has no column."""

    genre_names: list[str]  # the commonest first
    genres: Floats  # (films, genres) ones and zeros
    number_names: list[str]
    numbers: Floats  # (films, numbers) NaN where unknown; runtime and money are logarithms

    @classmethod
    def of(cls, films: Sequence[Description]) -> Self:
        counts = Counter(genre for film in films for genre in telling(film.genres))
        genres = [name for name, count in counts.most_common(MOST_GENRES) if count < len(films)]
        columns = {
            "year": np.array([film.year for film in films], np.float32),
            "runtime": _logarithms([film.runtime for film in films]),
            "budget": _logarithms([film.budget for film in films]),
            "revenue": _logarithms([film.revenue for film in films]),
        }
        numbers = {name: column for name, column in columns.items() if _is_informative(column)}
        return cls(
            genres,
            np.array([[name in film.genres for name in genres] for film in films], np.float32),
            list(numbers),
            np.array([*numbers.values()], np.float32).reshape(len(numbers), len(films)).T,
        )

    def required(self) -> Self:
        if not self.names:
            raise UnfitDataError("No genres, year, runtime, budget or revenue are known.")
        return self

    @property
    def names(self) -> list[str]:
        return ["genres"] * bool(self.genre_names) + self.number_names

    def standard_numbers(self) -> Floats:
        return standardised(self.numbers)

    def number(self, name: str) -> Floats:
        """All unknown, if it has no column."""
        if name not in self.number_names:
            return np.full(len(self.numbers), np.nan, np.float32)
        return self.numbers[:, self.number_names.index(name)]

    def standard_number(self, name: str) -> Floats:
        column = self.number(name)
        return standardised(column) if name in self.number_names else np.zeros_like(column)


def standardised(columns: Floats) -> Floats:
    """In standard deviations from each column's mean, at which an unknown value is put."""
    deviations = columns - np.nanmean(columns, axis=0)
    spread = np.nanstd(columns, axis=0)
    standard: Floats = np.nan_to_num(deviations / np.where(spread > 1e-4, spread, np.inf))
    return standard


def _logarithms(values: list[int | None]) -> Floats:
    logarithms: Floats = np.log(np.array([each or None for each in values], np.float32))
    return logarithms


def _is_informative(column: Floats) -> bool:
    known = column[~np.isnan(column)]
    return len(known) >= LEAST_KNOWN_SHARE * len(column) and len(np.unique(known)) > 1
