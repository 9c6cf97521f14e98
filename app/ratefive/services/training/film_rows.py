"""The one map between films' permanent ids and the rows of arrays about them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ratefive_models.data import Mask, Rows


@dataclass(frozen=True)
class FilmRows:
    film_ids: Rows  # (films,) ascending

    @cached_property
    def _row_by_id(self) -> Rows:
        """It begins and ends with -1, which is what an id outside it gets."""
        rows = np.full(self.film_ids[-1] + 2, -1, np.int32)
        rows[self.film_ids] = np.arange(len(self.film_ids))
        return rows

    def rows_of(self, film_ids: Iterable[int]) -> Rows:
        """The row of each film, or -1 for one that has none."""
        wanted = film_ids if isinstance(film_ids, np.ndarray) else np.fromiter(film_ids, np.int64)
        return self._row_by_id.take(wanted, mode="clip")

    def known_rows(self, film_ids: Iterable[int]) -> Rows:
        rows = self.rows_of(film_ids)
        return rows[rows >= 0]

    def among(self, film_ids: Iterable[int]) -> Mask:
        mask = np.zeros(len(self.film_ids), np.bool_)
        mask[self.known_rows(film_ids)] = True
        return mask

    def ids_of(self, rows: Iterable[int]) -> list[int]:
        return [int(self.film_ids[row]) for row in rows]
