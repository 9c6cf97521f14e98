"""Turns features into scores: about the log odds that the person loves each film."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ratefive_models.data import Floats
from ratefive_models.features import STARTING_WEIGHTS
from ratefive_models.features.interface import Columns
from ratefive_models.ranking import today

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
        table = np.array([columns[name] for name in self.names]).T
        learned = _nearness(rating_count, LENGTHS) @ self.weights
        todays = _nearness(rating_count, today.LENGTHS) @ self._todays_weights
        scores: Floats = (table @ learned).T + columns["today"] * (table @ (todays - learned)).T
        scores -= DISLIKE_DROP * (LUKEWARM_STARS - columns["stars"]).clip(0)
        return scores

    @cached_property
    def _todays_weights(self) -> Floats:
        lengths = len(today.LENGTHS)
        rows = [today.WEIGHTS.get(name, (STARTING_WEIGHTS[name],) * lengths) for name in self.names]
        return np.array(rows, np.float32).T


@dataclass(frozen=True)
class RankingFit:
    """All that training learns from held-out people's lists. Visitors' ratings hardly move it."""

    ranker: Ranker
    test_weights: Floats  # (halves, lengths, columns) each learned without one half of a fold
    drop: float  # for films that were probably seen


@lru_cache
def _nearness(rating_count: int, lengths: tuple[int, ...]) -> Floats:
    """How much each of `lengths` counts for a history of this length."""
    place = np.interp(np.log(max(rating_count, 1)), np.log(lengths), range(len(lengths)))
    return np.asarray((1 - np.abs(np.arange(len(lengths)) - place)).clip(0), np.float32)
