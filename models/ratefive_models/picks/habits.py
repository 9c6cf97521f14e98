"""Viewing habits: a ridge regression from the films that people watched to those that they loved.

It is EASE (Steck, 2019) kept to its leading components, so it needs no films × films matrix.
It reads a history of any length, and is the strongest signal for a long one.
"""

from dataclasses import dataclass

import numpy as np

from ratefive_models.data import Floats, History, Rows

# How much a rating counts, by its stars. Even a dud says something about what a person watches.
STARS, INTEREST = (1.0, 3.0, 5.0), (0.3, 1.0, 2.2)
# Scores are measured against this many of the best, so that every history has the same scale.
LEADING_FILMS = 100
# The broad signal is linear near zero and logarithmic above one part in this many.
COMPRESSION = 8


@dataclass(frozen=True)
class Habits:
    causes: Floats  # (films, rank) what watching a film says
    effects: Floats  # (films, rank) what leads to loving it
    broad: Floats  # (rank,) shrinks all but the commonest habits
    fine: Floats  # (rank,) keeps the rare ones too

    def signals(self, history: History) -> tuple[Floats, Floats]:
        """By broad habits, and by fine ones."""
        habits = self._pulls(history).sum(axis=0)
        broad, fine = self.effects @ (habits * self.broad), self.effects @ (habits * self.fine)
        return np.arcsinh(COMPRESSION * broad / _scale(broad)), fine / _scale(fine)

    def contributions(self, history: History, films: Rows, signals: Floats) -> Floats:
        """Shares `signals` (signals, films) out among the ratings: (signals, films, ratings)."""
        pulls = self._pulls(history)
        parts = []
        for signal, shrinkage in zip(signals, (self.broad, self.fine), strict=True):
            terms = (self.effects[films] * shrinkage) @ pulls.T
            totals = terms.sum(axis=1)
            slopes = np.divide(signal, totals, out=np.zeros_like(totals), where=totals != 0)
            parts.append(terms * slopes[:, None])
        return np.stack(parts)

    def _pulls(self, history: History) -> Floats:
        interest = np.interp(history.stars, STARS, INTEREST).astype(np.float32)
        pulls: Floats = self.causes[history.films] * interest[:, None]
        return pulls


def _scale(scores: Floats) -> float:
    count = min(LEADING_FILMS, len(scores))
    leading = np.partition(scores, -count)[-count:]
    return float(np.sqrt(np.mean(np.square(leading)))) or 1.0
