"""The stars that a person would give each film, and the chance that they find it a dud."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from scipy.special import expit

from ratefive_models.data import DUD_STARS, Floats, Rows
from ratefive_models.features.demographics import GroupEffects, group_tastes
from ratefive_models.features.interface import Columns, Query
from ratefive_models.features.svdpp.model import StarModel, Taste

if TYPE_CHECKING:
    from ratefive_models.features.panel import Panel

# How fast the log odds of a dud fall with each star that a person is predicted above the usual.
DUD_ODDS_PER_STAR = 1.5
# Imaginary ratings of every film, so that a few real ones make it neither safe nor risky.
PRIOR_DUDS, PRIOR_OTHERS = 3, 17


@dataclass(frozen=True)
class Stars:
    WEIGHTS: ClassVar = {"stars": 1.0, "usual_stars": -0.3, "dud_chance": 0.0}

    model: StarModel
    log_dud_odds: Floats  # (films,) high for a film that divides people, even if its mean is good
    group_tastes: GroupEffects | None = None

    @classmethod
    def fit(cls, panel: "Panel") -> Self:
        others = (panel.stars > DUD_STARS).astype(np.float32).sum(axis=0)
        duds = panel.watched.sum(axis=0) - others
        return cls(
            panel.star_model,
            np.log((duds + PRIOR_DUDS) / (others + PRIOR_OTHERS)),
            group_tastes(panel.ratings, panel.groups, panel.star_model),
        )

    def taste(self, query: Query) -> Taste:
        start = self.group_tastes.of(query.history) if self.group_tastes else None
        return self.model.fold_in(query.history, start)

    def score(self, query: Query, rows: Rows) -> Columns:
        stars, usual = self.model.predict(query.once(self.taste), rows), self.model.baselines[rows]
        dud_chance = expit(self.log_dud_odds[rows] - DUD_ODDS_PER_STAR * (stars - usual))
        return {"stars": stars, "usual_stars": usual, "dud_chance": dud_chance}

    def credit(self, query: Query, rows: Rows, slopes: Columns) -> Floats:
        stars = self.model.contributions(query.history, query.once(self.taste), rows)
        return slopes["stars"][:, None] * stars
