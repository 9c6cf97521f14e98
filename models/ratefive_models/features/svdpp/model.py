"""The film side of SVD++ (Koren, 2008), and the fold-in that replaces the person side.

    stars(person, film) = baselines[film] + vectors[film] · taste
    taste               = p + Σ implicit[j] / √n,  over the n films j that the person rated

With the film side fixed, p is one small ridge regression on the person's own ratings.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from ratefive_models.data import HIGHEST_STARS, LOWEST_STARS, Floats, History, Rows


@dataclass(frozen=True)
class Taste:
    """One person, as folded in from their ratings."""

    vector: Floats  # (width,)
    pulls: Floats  # (ratings, width) each rating's term on the right of the normal equations
    solve: Callable[[Floats], Floats]  # those equations, for right sides of shape (width, any)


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
        penalties, pulls = self._penalties(history), self._pulls(history)
        pull = pulls.sum(axis=0) if start is None else pulls.sum(axis=0) + penalties * start
        solve = _ridge_solver(self.vectors[history.films], penalties)
        return Taste(solve(pull[:, None])[:, 0], pulls, solve)

    def predict(self, taste: Taste, films: Rows | None = None) -> Floats:
        """Stars for the given films, or for every film."""
        chosen = slice(None) if films is None else films
        stars: Floats = self.baselines[chosen] + self.vectors[chosen] @ taste.vector
        return stars.clip(LOWEST_STARS, HIGHEST_STARS)

    def contributions(self, taste: Taste, films: Rows) -> Floats:
        """The stars that each rating adds to each prediction, shape (films, ratings).

        A row adds up to the film's prediction, before clipping, less its baseline and any `start`.
        """
        return taste.solve(self.vectors[films].T).T @ taste.pulls.T

    def _penalties(self, history: History) -> Floats:
        return self.penalties + self.penalties_per_rating * len(history.films)

    def _pulls(self, history: History) -> Floats:
        residuals = history.stars - self.baselines[history.films]
        pulls: Floats = self.vectors[history.films] * residuals[:, None]
        factors = slice(self.implicit.shape[1])
        implicit_weights = self._penalties(history)[factors] / max(len(history.films), 1) ** 0.5
        pulls[:, factors] += self.implicit[history.films] * implicit_weights
        return pulls


def _ridge_solver(rated: Floats, penalties: Floats) -> Callable[[Floats], Floats]:
    """Solves (ratedᵀ rated + penalties) x = b, through whichever side of `rated` is smaller."""
    if len(rated) >= len(penalties):
        factor = cho_factor(rated.T @ rated + np.diag(penalties), check_finite=False)
        return lambda right: np.asarray(cho_solve(factor, right, check_finite=False), np.float32)
    scaled = rated / penalties  # Woodbury's identity
    inner = scaled @ rated.T + np.eye(len(rated), dtype=np.float32)
    return lambda right: (
        right / penalties[:, None] - scaled.T @ np.linalg.solve(inner, scaled @ right)
    )
