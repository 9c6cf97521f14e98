"""The stars that a person would give each film, and the chance that they find it a dud."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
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
STARS_PER_GRADE = 0.25


@dataclass(frozen=True)
class Stars:
    WEIGHTS: ClassVar = {"stars": 1.0, "usual_stars": -0.3, "dud_chance": 0.0}

    model: StarModel
    log_dud_odds: Floats  # (films,) high for a film that divides people, even if its mean is good
    heard: NDArray[np.int32]  # (films,) the ratings that the model learned from, visitors' too
    unrated: Rows  # (unrated films,)
    learned: Floats  # (unrated films, 1 + width) their baselines and vectors before they borrowed
    group_tastes: GroupEffects | None = None

    @classmethod
    def fit(cls, panel: "Panel") -> Self:
        others = (panel.stars > DUD_STARS).astype(np.float32).sum(axis=0)
        duds = panel.watched.sum(axis=0) - others
        unrated = panel.content.cold_start.unrated
        return cls(
            panel.star_model,
            np.log((duds + PRIOR_DUDS) / (others + PRIOR_OTHERS)),
            panel.heard,
            unrated,
            _figures(panel.star_model)[unrated],
            group_tastes(panel.ratings, panel.groups, panel.star_model),
        )

    def for_films(self, rows: Rows, content: Content) -> Self:
        figures, heard, implicit = _figures(self.model), self.heard[rows], self.model.implicit[rows]
        figures[self.unrated] = self.learned
        figures, cold_start, unrated = figures[rows], content.cold_start, content.cold_start.unrated
        new = unrated[~np.isin(rows[unrated], self.unrated)]
        figures[new], heard[new], implicit[new] = figures.mean(axis=0), 0, 0

        learned, lent = figures[unrated], cold_start.shares @ figures
        has_lenders = cold_start.closest[unrated] != unrated
        lent[~has_lenders] = learned[~has_lenders]
        is_graded = content.grades.seen[unrated] > 0
        lent[is_graded, 0] = _graded_stars(content, figures[:, 0])[unrated[is_graded]]
        borrowed = BORROWED_STARS * HALVING_RATINGS / (HALVING_RATINGS + heard[unrated, None])
        figures[unrated] += borrowed * (lent - learned)

        baselines, vectors = figures[:, 0].copy(), figures[:, 1:].copy()
        model = replace(self.model, baselines=baselines, vectors=vectors, implicit=implicit)
        duds = self.log_dud_odds[rows]
        duds[unrated] = np.log(PRIOR_DUDS / PRIOR_OTHERS) - DUD_ODDS_PER_STAR * (
            baselines[unrated] - baselines.mean()
        )
        return replace(
            self, model=model, log_dud_odds=duds, heard=heard, unrated=unrated, learned=learned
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


def _figures(model: StarModel) -> Floats:
    return np.column_stack((model.baselines, model.vectors))


def _graded_stars(content: Content, baselines: Floats) -> Floats:
    """What each film's grade says of its stars. The rated films set the level."""
    by_grade = STARS_PER_GRADE * content.grades.regard
    stars: Floats = by_grade + np.average(baselines - by_grade, weights=content.audience)
    return stars
