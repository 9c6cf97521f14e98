"""How much each signal counts. That depends on the data, and on how many ratings a person has."""

from dataclasses import dataclass

import numpy as np

from ratefive_models.data import Floats
from ratefive_models.features.signals import Signal

# The lengths of history for which weights are learned. Between them they are interpolated.
LENGTHS = (5, 20, 100, 400)

# Where learning starts, and what serves a data set that is too small to learn from.
_STARTING = {
    Signal.LOVED_BY_WIDE_CIRCLE: 0.8,
    Signal.LOVED_BY_CLOSE_CIRCLE: 0.1,
    Signal.WATCHED_BY_CLOSE_CIRCLE: 0.3,
    Signal.BROAD_HABITS: 0.2,
    Signal.FINE_HABITS: 0.1,
    Signal.KIND: 1.5,
    Signal.STARS: 1.0,
    Signal.USUAL_STARS: -0.3,
    Signal.LOVERS: -0.4,
    Signal.AUDIENCE: 0.0,
    Signal.DUD_CHANCE: 0.0,
}
STARTING_WEIGHTS = np.array([_STARTING[signal] for signal in Signal], np.float32)

# What a film loses for each star that it is predicted below a lukewarm rating. More keeps out
# films that a person would watch and shrug at, and lets in safe ones that they may not choose.
LUKEWARM_STARS, DISLIKE_DROP = 3.5, 3.0


@dataclass(frozen=True)
class Blend:
    weights: Floats  # (lengths, signals)

    def weights_for(self, rating_count: int) -> Floats:
        at, known = np.log(max(rating_count, 1)), np.log(LENGTHS)
        return np.array([np.interp(at, known, column) for column in self.weights.T], np.float32)


def score(signals: Floats, weights: Floats) -> Floats:
    """From signals of shape (signals, ...), about the log odds that each film will be loved."""
    dislike = (LUKEWARM_STARS - signals[Signal.STARS]).clip(0)
    scores: Floats = np.tensordot(weights, signals, axes=1) - DISLIKE_DROP * dislike
    return scores
