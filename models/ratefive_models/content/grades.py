"""What the labels say of today's viewers, whom an old data set knows nothing about.

A film is graded from 1 to 9 for how many of them have seen it, and for how well they regard it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from ratefive_models.data import Description, Floats, History, Mask, Rows

TOP_GRADE, UNGRADED_REGARD = 9, 5
GRADE_STEP = np.log(2)  # each grade doubles a film's audience
# The grades count in full once this share of today's viewing is of films without ratings. So they
# lead on the starter data, and fade as a newer data set brings real ratings.
FULL_GAP = 0.25
# The log odds that a visitor is a viewer of today, before their ratings tell.
PRIOR_LOG_ODDS = 0.5
# A grade says half as much of a film's fame in the data set once it has this many ratings.
HALVING_RATINGS = 2
# So many films count as best known, or this share of a small catalogue.
BEST_KNOWN, BEST_KNOWN_SHARE = 500, 0.25


@dataclass(frozen=True)
class Grades:
    seen: Floats  # (films,) 0 without a grade
    regard: Floats  # (films,)
    # The log of each film's audience as a share of the best-known film's, shape (2, films): in the
    # data set, and today.
    log_fame: Floats
    log_ratios: Floats  # (films,) how much likelier today's viewers are to name it
    best_known: Mask  # (films,) then or now
    weight: float  # from 0 to 1

    def today(self, history: History) -> float:
        """How far the person is served as a viewer of today rather than of the data set's time."""
        evidence = self.log_ratios[history.films].sum() + self.log_ratios[history.seen].sum()
        return self.weight * float(expit(PRIOR_LOG_ODDS + evidence))

    def fame(self, today: float, rows: Rows) -> Floats:
        """From 0, for the best-known film, down."""
        then, now = self.log_fame[:, rows]
        fame: Floats = then + np.float32(today) * (now - then)
        return fame

    def renown(self) -> Floats:
        """Each film's share of all viewing, then and now together."""
        shares = np.exp(self.log_fame)
        then, now = shares / shares.sum(axis=1, keepdims=True)
        renown: Floats = then + np.float32(self.weight / 2) * (now - then)
        return renown


def find_grades(films: Sequence[Description], audience: NDArray[np.int32]) -> Grades:
    seen = np.array([film.seen or 0 for film in films], np.float32)
    regard = np.array([film.regard or UNGRADED_REGARD for film in films], np.float32)
    then, now = np.log((audience + 1) / (audience.max() + 1)), GRADE_STEP * (seen - TOP_GRADE)
    viewing = np.exp(now) / np.exp(now).sum()
    log_ratios = np.log(viewing / ((audience + 0.1) / (audience + 0.1).sum()))
    is_graded_only = (audience == 0) & (seen > 0)
    weight = min(float(viewing[is_graded_only].sum()) / FULL_GAP, 1)
    # A film's first few ratings say less of its fame than its grade does.
    by_grade = np.where(seen > 0, now - np.log1p(audience / HALVING_RATINGS), -np.inf)
    log_fame = np.array([np.maximum(then, by_grade), now], np.float32)
    best_known = _leading(audience) | (_leading(seen) & (weight > 0))
    return Grades(seen, regard, log_fame, log_ratios.astype(np.float32), best_known, weight)


def _leading(fame: NDArray[np.int32] | Floats) -> Mask:
    """With all that tie for the last place, unless that is the lowest figure."""
    count = min(BEST_KNOWN, int(BEST_KNOWN_SHARE * len(fame)))
    leading: Mask = (fame >= np.sort(fame)[-max(count, 1)]) & (fame > fame.min())
    return leading
