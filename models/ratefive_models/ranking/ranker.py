"""Turns features into scores: about the log odds that the person loves each film."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ratefive_models.data import Floats
from ratefive_models.features.interface import Columns

# The lengths of history for which weights are learned. Between them they are interpolated.
LENGTHS = (5, 20, 100, 400)
# What a film loses for each star that it is predicted below a lukewarm rating. More keeps out
# films that a person would watch and shrug at, and lets in safe ones that they may not choose.
LUKEWARM_STARS, DISLIKE_DROP = 3.5, 3.0


@dataclass(frozen=True)
class Ranker:
    names: list[str]  # of the columns
    weights: Floats  # (lengths, columns)

    def score(self, columns: Columns, rating_count: int) -> Floats:
        """The columns may have any shape, which the scores then have too."""
        table = np.array([columns[name] for name in self.names])
        dislike = (LUKEWARM_STARS - columns["stars"]).clip(0)
        scores: Floats = (
            table.T @ (_nearness(rating_count) @ self.weights)
        ).T - DISLIKE_DROP * dislike
        return scores


@lru_cache
def _nearness(rating_count: int) -> Floats:
    """How much each of `LENGTHS` counts for a history of this length."""
    place = np.interp(np.log(max(rating_count, 1)), np.log(LENGTHS), range(len(LENGTHS)))
    return np.asarray((1 - np.abs(np.arange(len(LENGTHS)) - place)).clip(0), np.float32)
