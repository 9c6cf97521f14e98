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
from ratefive_models.sampling import scramble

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
class Evidence:
    """What one person's answers say about the panel."""

    sample: NDArray[np.intp]  # (sampled answers,) their places in the history
    logs: Floats  # (sampled answers, viewers) the log chance of the answer from the viewer
    wide: Floats  # (viewers,) their weights in the wide circle
    close: Floats  # (viewers,)


@dataclass(frozen=True)
class Kindred:
    stars: csr_array  # (films, viewers)
    watched: csr_array  # (films, viewers) ones
    loved: csr_array  # (films, viewers) ones
    lengths: Floats  # (viewers,) how many films each has rated
    film_fits: Floats  # (films, rank)
    viewer_fits: Floats  # (rank, viewers)
    popularity: Floats  # (films,) adds up to one

    def evidence(self, history: History, head_starts: Floats | None = None) -> Evidence:
        """`head_starts`, of shape (viewers,), add to the log chances of all the answers."""
        # By a hash of the film, so that one more rating changes one answer at most.
        sample = np.argsort(scramble(history.films))[:MOST_ANSWERS]
        films, stars = history.films[sample], history.stars[sample]
        chance = (FITS_THEM * self.film_fits[films]) @ self.viewer_fits
        chance.clip(0, out=chance)
        chance += POPULAR * self.popularity[films, None]
        theirs = self.stars[films]
        answers, viewers = np.repeat(np.arange(len(films)), np.diff(theirs.indptr)), theirs.indices
        agreement = np.exp(-np.square(theirs.data - stars[answers]) / 2)
        cells = answers * len(self.lengths) + viewers  # several times as quick as two indexes
        np.add.at(chance.reshape(-1), cells, RATED_IT * agreement / self.lengths.take(viewers))
        logs = np.log(chance, out=chance)
        logs *= (FULL_ANSWERS / max(len(films), FULL_ANSWERS)) ** FADING
        total = logs.sum(axis=0) if head_starts is None else logs.sum(axis=0) + head_starts
        return Evidence(sample, logs, softmax(WIDE_CIRCLE * total), softmax(CLOSE_CIRCLE * total))

    def signals(self, evidence: Evidence) -> list[Floats]:
        """Loved in a wide circle, loved in a close one, and watched in the close one."""
        return [np.log(self._shares(votes, weights)) for votes, weights, _ in self._polls(evidence)]

    def contributions(self, evidence: Evidence, films: Rows, weights: Floats) -> Floats:
        """How fast the weighted signals grow with each answer, shape (films, sampled answers).

        That is by how much likelier the answer is among the film's voters than in their circle.
        """
        sway = np.zeros((len(films), len(self.lengths)), np.float32)
        for weight, (votes, circle, sharpness) in zip(weights, self._polls(evidence), strict=True):
            own = votes[films]
            voters = own.toarray() - (own @ circle)[:, None]
            sway += np.outer(weight * sharpness / self._shares(own, circle), circle) * voters
        return sway @ evidence.logs.T

    def _polls(self, evidence: Evidence) -> list[tuple[csr_array, Floats, float]]:
        return [
            (self.loved, evidence.wide, WIDE_CIRCLE),
            (self.loved, evidence.close, CLOSE_CIRCLE),
            (self.watched, evidence.close, CLOSE_CIRCLE),
        ]

    def _shares(self, votes: csr_array, weights: Floats) -> Floats:
        shares: Floats = votes @ weights + PRIOR_VIEWERS / len(self.lengths)
        return shares
