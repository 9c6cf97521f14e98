"""All that the models say about each film for one person, side by side."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.special import expit

from ratefive_models.data import Floats, History, Rows
from ratefive_models.picks.habits import Habits
from ratefive_models.picks.kindred import Kindred
from ratefive_models.picks.kinds import Kinds
from ratefive_models.picks.stand_ins import StandIns
from ratefive_models.svdpp.model import StarModel

# How fast the log odds of a dud fall with each star that a person is predicted above the usual.
DUD_ODDS_PER_STAR = 1.5


class Signal(IntEnum):
    """The rows of a table of signals. Those that single ratings add to come first."""

    LOVED_BY_WIDE_CIRCLE = 0
    LOVED_BY_CLOSE_CIRCLE = 1
    WATCHED_BY_CLOSE_CIRCLE = 2
    BROAD_HABITS = 3
    FINE_HABITS = 4
    KIND = 5
    STARS = 6
    USUAL_STARS = 7
    LOVERS = 8
    AUDIENCE = 9
    DUD_CHANCE = 10


@dataclass(frozen=True)
class Signals:
    kindred: Kindred
    habits: Habits
    kinds: Kinds
    stars: StarModel
    stand_ins: StandIns
    log_lovers: Floats  # (films,)
    log_audience: Floats  # (films,)
    log_dud_odds: Floats  # (films,) high for a film that divides people, even if its mean is good

    def of(self, history: History) -> Floats:
        """Shape (signals, films)."""
        stars, usual_stars = self.stars.predict(self.stars.fold_in(history)), self.stars.baselines
        watched = self.stand_ins.in_history(history)
        rows = (
            *self.kindred.signals(watched),
            *self.habits.signals(watched),
            self.kinds.signal(history),
            stars,
            usual_stars,
            self.log_lovers,
            self.log_audience,
            expit(self.log_dud_odds - DUD_ODDS_PER_STAR * (stars - usual_stars)),
        )
        return np.stack(rows, dtype=np.float32)

    def contributions(
        self, history: History, films: Rows, table: Floats, weights: Floats
    ) -> Floats:
        """What each rating adds to each film's weighted signals, shape (films, ratings).

        `table` is what `of` gave for this history.
        """
        habits = table[[Signal.BROAD_HABITS, Signal.FINE_HABITS]][:, films]
        watched = self.stand_ins.in_history(history)
        personal = (
            *self.kindred.contributions(watched, films),
            *self.habits.contributions(watched, films, habits),
            self.kinds.contributions(history, films),
            self.stars.contributions(history, self.stars.fold_in(history), films),
        )
        total = np.zeros((len(films), len(history.films)), np.float32)
        for weight, part in zip(weights[: Signal.USUAL_STARS], personal, strict=True):
            total += weight * part
        return total
