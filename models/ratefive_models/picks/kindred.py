"""Kindred viewers: each of a panel is weighed by how likely they were to give these answers.

    chance(answer | viewer) = they rated the film, with like stars / how many films they rated
                            + how well the film fits what they watch
                            + how popular the film is
    weight(viewer)          ∝ Π chance(answer | viewer) ^ sharpness

A film's signal is the log of the weighted share of the panel who loved it, or who watched it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from ratefive_models.data import Floats, History, Rows
from ratefive_models.hashing import scramble

# The mix of the three chances. More of the first trusts exact overlaps, which are few and noisy.
RATED_IT, FITS_THEM, POPULAR = 0.7, 0.5, 0.1
# A wide circle of viewers gives steady signals, a close one personal signals.
WIDE_CIRCLE, CLOSE_CIRCLE = 0.35, 0.7
# Beyond five, each answer counts for less, or all the weight would fall on one viewer.
FULL_ANSWERS, FADING = 5, 0.6
# A longer history is sampled, which bounds the cost; the other signals read all of it.
MOST_ANSWERS = 64
# Imaginary viewers of every film. More keeps a film that few have seen from leading on one vote.
PRIOR_VIEWERS = 0.3


@dataclass(frozen=True)
class Kindred:
    stars: csr_array  # (films, viewers)
    watched: csr_array  # (films, viewers) ones
    loved: csr_array  # (films, viewers) ones
    lengths: Floats  # (viewers,) how many films each has rated
    film_fits: Floats  # (films, rank)
    viewer_fits: Floats  # (rank, viewers)
    popularity: Floats  # (films,) adds up to one

    def signals(self, history: History) -> tuple[Floats, Floats, Floats]:
        """Loved in a wide circle, loved in a close one, and watched in the close one."""
        evidence = self._evidence(history, _sample(history)).sum(axis=0)
        return (
            self._log_share(self.loved, WIDE_CIRCLE * evidence),
            self._log_share(self.loved, CLOSE_CIRCLE * evidence),
            self._log_share(self.watched, CLOSE_CIRCLE * evidence),
        )

    def contributions(self, history: History, films: Rows) -> Floats:
        """What each signal would lose without each rating, shape (signals, films, ratings)."""
        sample = _sample(history)
        evidence = self._evidence(history, sample).T
        total = evidence.sum(axis=1, keepdims=True)
        loved, watched = self.loved[films], self.watched[films]
        circles = (loved, WIDE_CIRCLE), (loved, CLOSE_CIRCLE), (watched, CLOSE_CIRCLE)
        losses = np.zeros((len(circles), len(films), len(history.films)), np.float32)
        for loss, (votes, sharpness) in zip(losses, circles, strict=True):
            without = self._log_share(votes, sharpness * (total - evidence))
            loss[:, sample] = self._log_share(votes, sharpness * total) - without
        return losses

    def _evidence(self, history: History, sample: NDArray[np.intp]) -> Floats:
        """The log chance of each sampled answer from each viewer, shape (answers, viewers)."""
        films, stars = history.films[sample], history.stars[sample, None]
        theirs = self.stars[films].toarray()
        chance = RATED_IT * (theirs > 0) * np.exp(-np.square(theirs - stars) / 2) / self.lengths
        chance += FITS_THEM * (self.film_fits[films] @ self.viewer_fits).clip(0)
        chance += POPULAR * self.popularity[films, None]
        fade = (FULL_ANSWERS / max(len(films), FULL_ANSWERS)) ** FADING
        evidence: Floats = fade * np.log(chance, dtype=np.float32)
        return evidence

    def _log_share(self, votes: csr_array, evidence: Floats) -> Floats:
        shares = votes @ softmax(evidence, axis=0)
        log_shares: Floats = np.log(shares + PRIOR_VIEWERS / len(self.lengths))
        return log_shares


def _sample(history: History) -> NDArray[np.intp]:
    """By a hash of the film, so that one more rating changes one answer at most."""
    return np.argsort(scramble(history.films))[:MOST_ANSWERS]
