"""The stars that a person would give each film, and the chance that they find it a dud."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from scipy.special import expit

from ratefive_models.content import Content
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
# How much of its stars an unrated film borrows. The rest is what its genres and makers predict. It
# borrows half as much once this many of the site's visitors have rated it.
BORROWED_STARS, HALVING_RATINGS = 0.85, 4


@dataclass(frozen=True)
class Stars:
    WEIGHTS: ClassVar = {"stars": 1.0, "usual_stars": -0.3, "dud_chance": 0.0}

    model: StarModel
    log_dud_odds: Floats  # (films,) high for a film that divides people, even if its mean is good
    to_borrow: Floats  # (films,) how much of its stars a film takes from lenders, if it has any
    group_tastes: GroupEffects | None = None

    @classmethod
    def fit(cls, panel: "Panel") -> Self:
        others = (panel.stars > DUD_STARS).astype(np.float32).sum(axis=0)
        duds = panel.watched.sum(axis=0) - others
        return cls(
            panel.star_model,
            np.log((duds + PRIOR_DUDS) / (others + PRIOR_OTHERS)),
            (BORROWED_STARS * HALVING_RATINGS / (HALVING_RATINGS + panel.heard)).astype(np.float32),
            group_tastes(panel.ratings, panel.groups, panel.star_model),
        )

    def for_films(self, rows: Rows, content: Content) -> Self:
        model, cold_start, to_borrow = self.model, content.cold_start, self.to_borrow[rows]
        borrowed = to_borrow[cold_start.borrowers]
        # Borrowing a second time would drown out what visitors have said of a film.
        may_again = (to_borrow >= np.float32(BORROWED_STARS)) | (content.audience > 0)
        model = replace(
            model,
            baselines=cold_start.fill(model.baselines[rows], borrowed),
            vectors=cold_start.fill(model.vectors[rows], borrowed),
            implicit=model.implicit[rows],
        )
        return replace(
            self,
            model=model,
            log_dud_odds=cold_start.fill(self.log_dud_odds[rows]),
            to_borrow=may_again.astype(np.float32),
        )

    def taste(self, query: Query) -> Taste:
        start = self.group_tastes.of(query.history) if self.group_tastes else None
        return self.model.fold_in(query.history, start)

    def score(self, query: Query, rows: Rows) -> Columns:
        stars, usual = self.model.predict(query.once(self.taste), rows), self.model.baselines[rows]
        dud_chance = expit(self.log_dud_odds[rows] - DUD_ODDS_PER_STAR * (stars - usual))
        return {"stars": stars, "usual_stars": usual, "dud_chance": dud_chance}

    def credit(self, query: Query, rows: Rows, slopes: Columns) -> Floats:
        stars = self.model.contributions(query.once(self.taste), rows)
        return slopes["stars"][:, None] * stars
