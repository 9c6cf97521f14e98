"""Kindred viewers: each of a panel is weighed by how likely they were to give these answers.

    chance(answer | viewer) = they rated the film, with like stars / how many films they rated
                            + how well the film fits what they watch
                            + how popular the film is
    weight(viewer)          ∝ Π chance(answer | viewer) ^ sharpness

A film's column is the log of the weighted share of the panel who loved it, or who watched it.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from ratefive_models.data import Floats, History, Rows
from ratefive_models.features.demographics import GroupEffects, group_kinship
from ratefive_models.features.interface import Columns, Query
from ratefive_models.sampling import scramble

if TYPE_CHECKING:
    from ratefive_models.features.panel import Panel

# More components tell finer tastes apart, and follow more noise.
RANK = 40
# The mix of the three chances. More of the first trusts exact overlaps, which are few and noisy.
RATED_IT, FITS_THEM, POPULAR = 0.7, 0.5, 0.1
# A wide circle of viewers gives steady figures, and a close one personal ones.
WIDE_CIRCLE, CLOSE_CIRCLE = 0.35, 0.7
# Beyond five, each answer counts for less, or all the weight would fall on one viewer.
FULL_ANSWERS, FADING = 5, 0.6
# A longer history is sampled, which bounds the cost; the other features read all of it.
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
    WEIGHTS: ClassVar = {
        "loved_by_wide_circle": 0.8,
        "loved_by_close_circle": 0.1,
        "watched_by_close_circle": 0.3,
    }

    stars: csr_array  # (films, viewers)
    watched: csr_array  # (films, viewers) ones
    loved: csr_array  # (films, viewers) ones
    lengths: Floats  # (viewers,) how many films each has rated
    film_fits: Floats  # (films, rank)
    viewer_fits: Floats  # (rank, viewers)
    popularity: Floats  # (films,) adds up to one
    kinship: GroupEffects | None = None

    @classmethod
    def fit(cls, panel: "Panel") -> Self:
        lengths, audience = panel.watched.sum(axis=1), panel.watched.sum(axis=0) + 1
        viewer_scale = np.asarray(lengths**-0.5, np.float32)
        viewers, strengths, films = panel.svd(panel.watched, viewer_scale, RANK)
        return cls(
            stars=panel.stars.T.tocsr(),
            watched=panel.watched.T.tocsr(),
            loved=panel.loved.T.tocsr(),
            lengths=lengths,
            film_fits=films / panel.film_scale[:, None],
            # Scaled once more, so that the product is a share of the viewer's history.
            viewer_fits=np.ascontiguousarray((viewers * strengths).T * viewer_scale),
            popularity=audience / audience.sum(),
            kinship=group_kinship(panel.groups),
        )

    def head_starts(self, history: History) -> Floats | None:
        """For viewers who share the person's groups, shape (viewers,), while those count."""
        return self.kinship.of(history) if self.kinship else None

    def evidence(self, query: Query) -> Evidence:
        history, head_starts = query.watched, self.head_starts(query.history)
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

    def score(self, query: Query, rows: Rows) -> Columns:
        polls = zip(self.WEIGHTS, self._polls(query.once(self.evidence)), strict=True)
        return {
            name: np.log(self._shares(votes[rows], circle)) for name, (votes, circle, _) in polls
        }

    def credit(self, query: Query, rows: Rows, slopes: Columns) -> Floats:
        """By how much likelier each answer is among a film's voters than in their whole circle."""
        evidence = query.once(self.evidence)
        sway = np.zeros((len(rows), len(self.lengths)), np.float32)
        for name, (votes, circle, sharpness) in zip(
            self.WEIGHTS, self._polls(evidence), strict=True
        ):
            own = votes[rows]
            voters = own.toarray() - (own @ circle)[:, None]
            sway += np.outer(slopes[name] * sharpness / self._shares(own, circle), circle) * voters
        credit = np.zeros((len(rows), len(query.history.films)), np.float32)
        credit[:, evidence.sample] = sway @ evidence.logs.T
        return credit

    def _polls(self, evidence: Evidence) -> list[tuple[csr_array, Floats, float]]:
        return [
            (self.loved, evidence.wide, WIDE_CIRCLE),
            (self.loved, evidence.close, CLOSE_CIRCLE),
            (self.watched, evidence.close, CLOSE_CIRCLE),
        ]

    def _shares(self, votes: csr_array, weights: Floats) -> Floats:
        shares: Floats = votes @ weights + PRIOR_VIEWERS / len(self.lengths)
        return shares
