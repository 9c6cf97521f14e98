"""The film side of SVD++ (Koren, 2008), and the fold-in that replaces the person side.

    stars(person, film) = baselines[film] + vectors[film] · taste
    taste               = p + Σ implicit[j] / √n,  over the n films j that the person rated

With the film side fixed, p is one small ridge regression on the person's own ratings.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ratefive_models.data import HIGHEST_STARS, LOWEST_STARS, Floats, History, Rows


@dataclass(frozen=True)
class Taste:
    """One person, as folded in from their ratings."""

    vector: Floats  # (width,)
    precision: NDArray[np.float64]  # (width, width) how firmly the ratings fix the vector


@dataclass(frozen=True)
class StarModel:
    """Predicts anyone's stars for any film. It holds nothing about any one person."""

    baselines: Floats  # (films,) the stars from someone of whom we know nothing
    vectors: Floats  # (films, width) the learned factors, then columns that were given
    implicit: Floats  # (films, factors) what choosing to rate a film says, whatever the stars
    penalties: Floats  # (width,) the fold-in's ridge penalties
    penalties_per_rating: Floats  # (width,) added for each rating, as the vectors are noisy too

    def fold_in(self, history: History, start: Floats | None = None) -> Taste:
        """`start` is the taste to assume where the ratings say nothing, in place of zero."""
        rated = self.vectors[history.films]
        precision = (rated.T @ rated).astype(np.float64) + np.diag(self._penalties(history))
        pull = self._pulls(history).sum(axis=0, dtype=np.float64)
        if start is not None:
            pull += self._penalties(history) * start
        return Taste(np.linalg.solve(precision, pull).astype(np.float32), precision)

    def predict(self, taste: Taste, films: Rows | None = None) -> Floats:
        """Stars for the given films, or for every film."""
        chosen = slice(None) if films is None else films
        stars: Floats = self.baselines[chosen] + self.vectors[chosen] @ taste.vector
        return stars.clip(LOWEST_STARS, HIGHEST_STARS)

    def contributions(self, history: History, taste: Taste, films: Rows) -> Floats:
        """The stars that each rating adds to each prediction, shape (films, ratings).

        A row adds up to the film's prediction, before clipping, less its baseline and any `start`.
        """
        responses = np.linalg.solve(taste.precision, self.vectors[films].T).astype(np.float32)
        return responses.T @ self._pulls(history).T

    def _penalties(self, history: History) -> Floats:
        return self.penalties + self.penalties_per_rating * len(history.films)

    def _pulls(self, history: History) -> Floats:
        """Each rating's term on the right of the normal equations, shape (ratings, width)."""
        residuals = history.stars - self.baselines[history.films]
        pulls: Floats = self.vectors[history.films] * residuals[:, None]
        factors = slice(self.implicit.shape[1])
        implicit_weights = self._penalties(history)[factors] / max(len(history.films), 1) ** 0.5
        pulls[:, factors] += self.implicit[history.films] * implicit_weights
        return pulls
