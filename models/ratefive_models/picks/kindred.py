"""Kindred viewers: the data set's people, each weighed by how likely they were to answer so."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ratefive_models.data import Floats, History, Rows

MOST_ANSWERS = 64


@dataclass(frozen=True)
class Kindred:
    stars: csr_array  # (films, viewers)
    loved: csr_array  # (films, viewers)
    lengths: Floats  # (viewers,)
    viewer_habits: Floats  # (viewers, rank)
    film_habits: Floats  # (films, rank)
    popularity: Floats  # (films,)

    def evidence(self, history: History) -> Floats:
        given = self.stars[history.films].toarray()
        alike = (
            (given > 0) * np.exp(-0.5 * np.square(given - history.stars[:, None])) / self.lengths
        )
        likely = (self.film_habits[history.films] @ self.viewer_habits.T).clip(0)
        evidence: Floats = np.log(
            1.2 * alike + 0.5 * likely + 0.1 * self.popularity[history.films, None]
        )
        return evidence * (0.6 * min(1, 5 / max(len(history.films), 1)) ** 0.7)

    def scores(self, history: History) -> Floats:
        weights = _weights(self.evidence(_some(history)).sum(axis=0))
        scores: Floats = np.log(self.loved @ weights + 1e-4) - 0.15 * np.log(self.popularity)
        return scores

    def contributions(self, history: History, films: Rows) -> Floats:
        evidence = self.evidence(history)
        total = evidence.sum(axis=0)
        loved = self.loved[films]
        without = np.log(loved @ _weights(total - evidence).T + 1e-4)
        contributions: Floats = np.log(loved @ _weights(total) + 1e-4)[:, None] - without
        return contributions


def _some(history: History) -> History:
    kept = np.argsort(-history.stars, kind="stable")[:MOST_ANSWERS]
    return History(history.films[kept], history.stars[kept])


def _weights(evidence: Floats) -> Floats:
    weights = np.exp(evidence - evidence.max(axis=-1, keepdims=True))
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares
