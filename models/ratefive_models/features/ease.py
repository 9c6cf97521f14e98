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
    loved: Rows  # (loved films,) ascending; no habit leads to a film that none of the panel loved
    effects: Floats  # (rank, loved films) what leads to loving it; twice as quick this way round
    broad: Floats  # (rank,) shrinks all but the commonest habits
    fine: Floats  # (rank,) keeps the rare ones too

    def signals(self, history: History) -> Floats:
        """By broad habits, and by fine ones, shape (2, films)."""
        habits = self._pulls(history).sum(axis=0)
        broad, fine = (_scaled((habits * own) @ self.effects) for own in (self.broad, self.fine))
        signals = np.zeros((2, len(self.causes)), np.float32)
        signals[0, self.loved], signals[1, self.loved] = np.arcsinh(COMPRESSION * broad), fine
        return signals

    def contributions(self, history: History, films: Rows, signals: Floats) -> Floats:
        """Shares `signals` (signals, films) out among the ratings: (signals, films, ratings)."""
        pulls = self._pulls(history)
        effects = np.zeros((len(films), len(self.broad)), np.float32)
        is_loved = np.isin(films, self.loved)
        effects[is_loved] = self.effects.T[np.searchsorted(self.loved, films[is_loved])]
        parts = []
        for signal, shrinkage in zip(signals, (self.broad, self.fine), strict=True):
            terms = (effects * shrinkage) @ pulls.T
            totals = terms.sum(axis=1)
            slopes = np.divide(signal, totals, out=np.zeros_like(totals), where=totals != 0)
            parts.append(terms * slopes[:, None])
        return np.stack(parts)

    def _pulls(self, history: History) -> Floats:
        interest = np.interp(history.stars, STARS, INTEREST).astype(np.float32)
        pulls: Floats = self.causes[history.films] * interest[:, None]
        return pulls


def _scaled(scores: Floats) -> Floats:
    leading = np.sort(scores)[-LEADING_FILMS:]
    return scores / (float(np.sqrt(np.square(leading).sum() / max(len(leading), 1))) or 1.0)
