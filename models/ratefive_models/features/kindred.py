"""Kindred viewers: each of a panel is weighed by how likely they were to give these answers.

    chance(answer | viewer) = they rated the film, with like stars / how many films they rated
                            + how well the film fits what they watch
                            + how popular the film is
    weight(viewer)          ∝ Π chance(answer | viewer) ^ sharpness

A film's column is the log of the weighted share of the panel who loved it, or who watched it.
Only the closest viewers' ratings are read for that. An SVD of the panel stands in for the others.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from ratefive_models.content import Content
from ratefive_models.content.cold_start import ColdStart
from ratefive_models.data import LOVED_STARS, Floats, History, Rows
from ratefive_models.features.demographics import GroupEffects, group_kinship
from ratefive_models.features.interface import Columns, Query
from ratefive_models.sampling import scramble
from ratefive_models.topk import entries, top

if TYPE_CHECKING:
    from ratefive_models.features.panel import Panel

# More components tell finer tastes apart, and follow more noise.
RANK = 40
# The mix of the three chances. More of the first trusts exact overlaps, which are few and noisy.
RATED_IT, FITS_THEM, POPULAR = 0.7, 0.5, 0.1
# The sharpness of each column's weights. A wide circle of viewers gives steady figures, and a close
# one personal ones.
WIDE_CIRCLE, CLOSE_CIRCLE = 0.35, 0.7
SHARPNESS = np.array([[WIDE_CIRCLE], [CLOSE_CIRCLE], [CLOSE_CIRCLE]], np.float32)
# Beyond five, each answer counts for less, or all the weight would fall on one viewer.
FULL_ANSWERS, FADING = 5, 0.6
# These bound a request's cost. A longer history is sampled; the other features read all of it.
FEWEST_ANSWERS, MOST_ANSWERS, MOST_PAIRS, CLOSEST_VIEWERS = 10, 64, 120_000, 60
# Imaginary viewers of every film. More keeps a film that few have seen from leading on one vote.
PRIOR_VIEWERS = 0.3


@dataclass(frozen=True)
class Poll:
    """What one person's answers say about the panel, for each of the three columns."""

    sample: NDArray[np.intp]  # (sampled answers,) their places in the history
    logs: Floats  # (sampled answers, viewers) the log chance of the answer from the viewer
    weights: Floats  # (columns, viewers) each row adds up to one
    votes: Floats  # (columns, films) the closest viewers' part in each film's share
    others: Floats  # (columns, rank) gives the other viewers' part


@dataclass(frozen=True)
class Kindred:
    WEIGHTS: ClassVar = {
        "loved_by_wide_circle": 0.8,
        "loved_by_close_circle": 0.1,
        "watched_by_close_circle": 0.3,
    }

    stars: csr_array  # (films, viewers)
    stars_by_viewer: csr_array  # (viewers, films)
    cold_start: ColdStart
    lengths: Floats  # (viewers,) how many films each has rated
    watched_fits: Floats  # (films, rank)
    loved_fits: Floats  # (films, rank)
    viewer_fits: Floats  # (rank, viewers) times a film's fit, its share of the viewer's history
    popularity: Floats  # (films,) of all the panel's ratings
    kinship: GroupEffects | None = None

    @classmethod
    def fit(cls, panel: "Panel") -> Self:
        lengths, audience = panel.watched.sum(axis=1), panel.watched.sum(axis=0) + 1
        viewer_scale = np.asarray(lengths**-0.5, np.float32)
        viewers, strengths, films = panel.svd(panel.watched, viewer_scale, RANK)
        return cls(
            stars=panel.stars.T.tocsr(),
            stars_by_viewer=panel.stars,
            cold_start=panel.content.cold_start,
            lengths=lengths,
            watched_fits=films / panel.film_scale[:, None],
            loved_fits=panel.loved.T @ (viewers * viewer_scale[:, None] / strengths),
            viewer_fits=np.ascontiguousarray((viewers * strengths).T * viewer_scale),
            popularity=audience / audience.sum(),
            kinship=group_kinship(panel.groups),
        )

    def for_films(self, rows: Rows, content: Content) -> Self:
        cold_start = content.cold_start
        stars = diags_array((content.audience > 0).astype(np.float32)).tocsr() @ self.stars[rows]
        return replace(
            self,
            stars=stars,
            stars_by_viewer=stars.T.tocsr(),
            cold_start=cold_start,
            watched_fits=cold_start.fill(self.watched_fits[rows]),
            loved_fits=cold_start.fill(self.loved_fits[rows]),
            popularity=np.maximum(cold_start.fill(self.popularity[rows]), self.popularity.min()),
        )

    def head_starts(self, history: History) -> Floats | None:
        """For viewers who share the person's groups, shape (viewers,), while those count."""
        return self.kinship.of(history) if self.kinship else None

    def poll(self, query: Query) -> Poll:
        history, head_starts = query.history, self.head_starts(query.history)
        most_answers = np.clip(MOST_PAIRS // len(self.lengths), FEWEST_ANSWERS, MOST_ANSWERS)
        # By a hash of the film, so that one more rating changes one answer at most.
        sample = np.argsort(scramble(history.films))[:most_answers]
        logs = self._log_chances(history.films[sample], history.stars[sample])
        total = logs.sum(axis=0) if head_starts is None else logs.sum(axis=0) + head_starts
        weights = np.exp(SHARPNESS * (total - total.max()))
        weights /= weights.sum(axis=1, keepdims=True)

        closest = top(total, CLOSEST_VIEWERS).astype(np.int32)
        viewers, films, stars = entries(self.stars_by_viewer, closest)
        wide, close, _ = weights[:, closest]
        loved = np.flatnonzero(stars >= LOVED_STARS)
        lovers, loved_films = viewers.take(loved), films.take(loved)
        votes = np.zeros((3, len(self.popularity)), np.float32)
        np.add.at(votes[0], loved_films, wide.take(lovers))
        np.add.at(votes[1], loved_films, close.take(lovers))
        np.add.at(votes[2], films, close.take(viewers))
        others = weights * self.lengths
        others[:, closest] = 0
        return Poll(sample, logs, weights, votes, others @ self.viewer_fits.T)

    def score(self, query: Query, rows: Rows) -> Columns:
        return dict(
            zip(self.WEIGHTS, np.log(self._shares(query.once(self.poll), rows)), strict=True)
        )

    def credit(self, query: Query, rows: Rows, slopes: Columns) -> Floats:
        """By how much likelier each answer is among a film's voters than in their whole circle."""
        poll = query.once(self.poll)
        films, viewers, stars = entries(self.stars, self.cold_start.closest[rows])
        given = np.zeros((len(rows), len(self.lengths)), np.float32)
        given.put(films * len(self.lengths) + viewers, stars)
        loved, watched = given >= LOVED_STARS, given > 0
        weights = poll.weights
        shares = np.column_stack((loved @ weights[:2].T, watched @ weights[2]))
        rates = np.array([slopes[name] for name in self.WEIGHTS]) * SHARPNESS
        rates = rates.T / (shares + self._prior)
        sway = loved * (rates[:, :2] @ weights[:2]) + watched * (rates[:, 2:] * weights[2])
        sway -= (rates * shares) @ weights
        credit = np.zeros((len(rows), len(query.history.films)), np.float32)
        credit[:, poll.sample] = sway @ poll.logs.T
        return credit

    @property
    def _prior(self) -> float:
        return PRIOR_VIEWERS / len(self.lengths)

    def _log_chances(self, films: Rows, stars: Floats) -> Floats:
        chance = (FITS_THEM * self.watched_fits[films]) @ self.viewer_fits
        chance.clip(0, out=chance)
        chance += POPULAR * self.popularity[films, None]
        answers, viewers, theirs = entries(self.stars, self.cold_start.closest[films])
        agreement = np.exp(-np.square(theirs - stars.take(answers)) / 2)
        cells = answers * len(self.lengths) + viewers  # several times as quick as two indexes
        np.add.at(chance.reshape(-1), cells, RATED_IT * agreement / self.lengths.take(viewers))
        logs: Floats = np.log(chance, out=chance)
        logs *= (FULL_ANSWERS / max(len(films), FULL_ANSWERS)) ** FADING
        return logs

    def _shares(self, poll: Poll, rows: Rows) -> Floats:
        loved, watched = self.loved_fits[rows], self.watched_fits[rows]
        others = np.concatenate((poll.others[:2] @ loved.T, poll.others[2:] @ watched.T))
        shares: Floats = self.cold_start.borrow(poll.votes, rows) + others.clip(0) + self._prior
        return shares
