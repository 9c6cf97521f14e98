"""All that the models say about each film for one person, side by side."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.special import expit

from ratefive_models.content.cold_start import StandIns
from ratefive_models.data import Floats, History, Rows
from ratefive_models.features.demographics import Demographics
from ratefive_models.features.ease import Habits
from ratefive_models.features.kindred import Evidence, Kindred
from ratefive_models.features.kinds import Kinds
from ratefive_models.features.svdpp.model import StarModel, Taste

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
class Reading:
    """One person's signals, with the costly steps that their reasons need again."""

    history: History
    table: Floats  # (signals, films)
    evidence: Evidence
    taste: Taste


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
    demographics: Demographics | None = None

    def taste(self, history: History) -> Taste:
        start = self.demographics.taste(history) if self.demographics else None
        return self.stars.fold_in(history, start)

    def kinship(self, history: History) -> Floats | None:
        """None unless the person's groups count towards their picks."""
        return self.demographics.kinship(history) if self.demographics else None

    def read(self, history: History) -> Reading:
        watched = self.stand_ins.in_history(history)
        evidence, taste = self.kindred.evidence(watched, self.kinship(history)), self.taste(history)
        stars, usual_stars = self.stars.predict(taste), self.stars.baselines
        rows = (
            *self.kindred.signals(evidence),
            *self.habits.signals(watched),
            self.kinds.signal(history),
            stars,
            usual_stars,
            self.log_lovers,
            self.log_audience,
            expit(self.log_dud_odds - DUD_ODDS_PER_STAR * (stars - usual_stars)),
        )
        return Reading(history, np.stack(rows, dtype=np.float32), evidence, taste)

    def contributions(self, reading: Reading, films: Rows, weights: Floats) -> Floats:
        """What each rating adds to each film's weighted signals, shape (films, ratings)."""
        history, evidence = reading.history, reading.evidence
        habits = reading.table[:, films][[Signal.BROAD_HABITS, Signal.FINE_HABITS]]
        others = (
            *self.habits.contributions(self.stand_ins.in_history(history), films, habits),
            self.kinds.contributions(history, films),
            self.stars.contributions(history, reading.taste, films),
        )
        for_kindred, for_others, _ = np.split(weights, (Signal.BROAD_HABITS, Signal.USUAL_STARS))
        total: Floats = np.tensordot(for_others, others, axes=1)
        total[:, evidence.sample] += self.kindred.contributions(evidence, films, for_kindred)
        return total
