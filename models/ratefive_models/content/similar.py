"""Finds the films that are most like one film.

    similarity = shared terms × shared viewers and moods × nearness in time and stars × prominence

Only shared terms (TF-IDF) can make two films alike. The rest put those in order, since
hundreds of films share "Drama, Romance" and a person would name only a few of them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ratefive_models.data import Floats, Mask, Rows
from ratefive_models.topk import best, entries

# What is left of a match that has no viewers in common. Lower trusts viewers more, terms less.
STRANGERS_SHARE = 0.15
# What is left of a match that has no mood in common, or whose moods are unknown.
OTHER_MOOD_SHARE = 0.2
# What is left of a match across many decades, and the years in which the rest halves.
TIMELESS_SHARE = 0.4
HALVING_YEARS = 15
# The gap in mean stars that halves a match. Lower keeps classics together, and loses poor sequels.
HALVING_STARS = 2.0
# How many of the best matches by terms are put in order. More is slower, and seldom finds better.
SHORTLIST = 3000


@dataclass(frozen=True)
class SimilarTitles:
    terms_by_film: csr_array
    films_by_term: csr_array  # the same matrix, transposed
    moods: Floats  # (films, moods) of length 1, or 0 where they are unknown
    viewers: Floats  # (films, width) no longer than 1, and parallel where the same people like both
    years: Floats  # (films,)
    item_means: Floats  # (films,)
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
        by_terms[found] *= self._nearness_of(film, found)
        return best(by_terms, found, count)

    def _nearness_of(self, film: int, others: Rows) -> Floats:
        """What is left of each match, from 0 to 1, after viewers, moods, era and mean stars."""
        agreement = np.maximum(self.viewers[others] @ self.viewers[film], 0)
        same_mood = self.moods[others] @ self.moods[film]
        same_era = _nearness(self.years[others] - self.years[film], HALVING_YEARS)
        kinship = _nearness(self.item_means[others] - self.item_means[film], HALVING_STARS)
        kinship *= STRANGERS_SHARE + (1 - STRANGERS_SHARE) * agreement**2
        kinship *= OTHER_MOOD_SHARE + (1 - OTHER_MOOD_SHARE) * same_mood**2
        kinship *= TIMELESS_SHARE + (1 - TIMELESS_SHARE) * same_era
        return kinship

    def shared_terms(self, film: int) -> Floats:
        _, terms, weights = entries(self.terms_by_film, np.array([film], np.int32))
        places, films, theirs = entries(self.films_by_term, terms)
        shared = np.zeros(len(self.years), np.float32)
        np.add.at(shared, films, weights.take(places) * theirs)
        return shared


def _nearness(gaps: Floats, halving_gap: float) -> Floats:
    nearness: Floats = np.exp2(-np.abs(gaps) / halving_gap)
    return nearness
