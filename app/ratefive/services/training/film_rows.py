"""The one map between films' permanent ids and the rows of arrays about them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ratefive_models.data import Mask, Rows


@dataclass(frozen=True)
class FilmRows:
    film_ids: Rows  # (films,) ascending

    def rows_of(self, film_ids: Iterable[int]) -> Rows:
        """The row of each film, or -1 for one that has none."""
        wanted = np.fromiter(film_ids, np.int64)
        rows = np.minimum(np.searchsorted(self.film_ids, wanted), len(self.film_ids) - 1)
        return np.where(self.film_ids[rows] == wanted, rows, -1).astype(np.int32)

    def known_rows(self, film_ids: Iterable[int]) -> Rows:
        rows = self.rows_of(film_ids)
        return rows[rows >= 0]

    def among(self, film_ids: Iterable[int]) -> Mask:
        mask = np.zeros(len(self.film_ids), np.bool_)
        mask[self.known_rows(film_ids)] = True
        return mask

    def ids_of(self, rows: Iterable[int]) -> list[int]:
        return [int(self.film_ids[row]) for row in rows]
