"""How far each film has each mood."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ratefive_models.data import Description, Mask

A_TOUCH, CLEARLY, ABOVE_ALL = 1, 2, 3


@dataclass(frozen=True)
class Moods:
    names: Sequence[str]  # in alphabetical order
    degrees: NDArray[np.uint8]  # (moods, films) from 0 to `ABOVE_ALL`

    @classmethod
    def labelled(cls, films: Sequence[Description]) -> Self:
        names = sorted({name for film in films for name in film.moods})
        degrees = np.zeros((len(names), len(films)), np.uint8)
        for row, film in enumerate(films):
            for name, degree in film.moods.items():
                degrees[names.index(name), row] = degree
        return cls(names, degrees)

    def degree(self, name: str) -> NDArray[np.uint8]:
        """Every film's, shape (films,)."""
        own: NDArray[np.uint8] = self.degrees[self.names.index(name)]
        return own

    def of_film(self, film: int) -> dict[str, int]:
        """The moods that it has, with their degrees, the strongest first."""
        own = zip(self.names, self.degrees[:, film].tolist(), strict=True)
        return {name: degree for name, degree in sorted(own, key=lambda x: -x[1]) if degree}

    def known(self) -> Mask:
        return np.asarray(self.degrees.any(axis=0))

    def all_of(self, names: Collection[str]) -> Mask:
        """The films that clearly have each."""
        return np.asarray((self._rows(names) >= CLEARLY).all(axis=0))

    def none_of(self, names: Collection[str]) -> Mask:
        """The films whose moods are known, and have not even a touch of these."""
        return self.known() & ~self._rows(names).any(axis=0)

    def counts(self) -> dict[str, int]:
        """How many films clearly have each."""
        return dict(zip(self.names, (self.degrees >= CLEARLY).sum(axis=1).tolist(), strict=True))

    def _rows(self, names: Collection[str]) -> NDArray[np.uint8]:
        return self.degrees[[self.names.index(name) for name in names]]
