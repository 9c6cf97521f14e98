"""Finds the films that are most like one film.

    likeness = shared terms × shared viewers × nearness in time and in acclaim × prominence

Only shared terms (TF-IDF) can make two films alike. The rest put those in order, since
hundreds of films share "Drama, Romance" and a person would name only a few of them.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ratefive_models.data import Floats, Mask, Rows
from ratefive_models.topk import best

# What is left of a match that has no viewers in common. Lower trusts viewers more, terms less.
STRANGERS_SHARE = 0.15
# What is left of a match across many decades, and the years in which the rest halves.
TIMELESS_SHARE = 0.4
HALVING_YEARS = 15
# The gap in acclaim that halves a match. Lower keeps classics together, and loses poor sequels.
HALVING_STARS = 2.0
# How many of the best matches by terms are put in order. More is slower, and seldom finds better.
SHORTLIST = 3000


@dataclass(frozen=True)
class SparseRows:
    """A sparse matrix as plain arrays, so that it can be read straight from a memory map."""

    starts: NDArray[np.int64]  # (rows + 1,) where each row's entries begin
    columns: Rows  # (entries,)
    weights: Floats  # (entries,)

    def row(self, row: int) -> tuple[Rows, Floats]:
        entries = slice(self.starts[row], self.starts[row + 1])
        return self.columns[entries], self.weights[entries]


@dataclass(frozen=True)
class SimilarTitles:
    terms_by_film: SparseRows
    films_by_term: SparseRows  # the same matrix, transposed
    viewers: Floats  # (films, width) no longer than 1, and parallel where the same people like both
    years: Floats  # (films,)
    acclaim: Floats  # (films,) mean stars
    prominence: Floats  # (films,) above 0, and 1 for the best-known film

    def to(self, film: int, count: int, allowed: Mask | None = None) -> Rows:
        """Up to `count` other films, best first. A film that shares no term is never one."""
        by_terms = self.shared_terms(film) * self.prominence
        by_terms[film] = 0
        if allowed is not None:
            by_terms *= allowed
        found = np.flatnonzero(by_terms > 0).astype(np.int32)
        if len(found) > SHORTLIST:
            own = by_terms[found]
            found = found[own >= np.partition(own, -SHORTLIST)[-SHORTLIST]]
        by_terms[found] *= self._kinship(film, found)
        return best(by_terms, found, count)

    def _kinship(self, film: int, others: Rows) -> Floats:
        """What is left of each match, from 0 to 1, once viewers, era and acclaim have their say."""
        agreement = np.maximum(self.viewers[others] @ self.viewers[film], 0)
        same_era = _nearness(self.years[others] - self.years[film], HALVING_YEARS)
        kinship = _nearness(self.acclaim[others] - self.acclaim[film], HALVING_STARS)
        kinship *= STRANGERS_SHARE + (1 - STRANGERS_SHARE) * agreement**2
        kinship *= TIMELESS_SHARE + (1 - TIMELESS_SHARE) * same_era
        return kinship

    def shared_terms(self, film: int) -> Floats:
        shared = np.zeros(len(self.years), np.float32)
        for term, weight in zip(*self.terms_by_film.row(film), strict=True):
            films, weights = self.films_by_term.row(term)
            np.add.at(shared, films, weight * weights)
        return shared


def _nearness(gaps: Floats, halving_gap: float) -> Floats:
    nearness: Floats = np.exp2(-np.abs(gaps) / halving_gap)
    return nearness
