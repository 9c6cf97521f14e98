"""A ridge regression from the films that people watched to those that they loved.

It is EASE (Steck, 2019) kept to its leading components, so it needs no films × films matrix.
It reads a history of any length, and is the strongest feature for a long one.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from ratefive_models.content import Content
from ratefive_models.data import Floats, Rows, no_rows
from ratefive_models.features.interface import Columns, Query
from ratefive_models.topk import top

if TYPE_CHECKING:
    from ratefive_models.features.panel import Panel

# More components tell finer tastes apart, and follow more noise.
RANK = 128
# The components whose strengths serve as ridge penalties, which suits any size of panel. The
# first keeps only the commonest viewing habits, and the second the rare ones too.
BROAD, FINE = 4, 60
# How much a rating counts, by its stars. Even a dud says something about what a person watches.
STARS, INTEREST = (1.0, 3.0, 5.0), (0.3, 1.0, 2.2)
# Scores are measured against this many of the best, so that every history has the same scale.
LEADING_FILMS = 100
# The broad column is linear near zero and logarithmic above one part in this many.
COMPRESSION = 8
# Every request scores this many of the most loved films. More finds rarer ones, and is slower.
HEAD = 6000


@dataclass(frozen=True)
class FoldIn:
    taste: Floats  # (2, rank) broad and fine
    head_scores: Floats  # (2, head)


@dataclass(frozen=True)
class Ease:
    WEIGHTS: ClassVar = {"ease_broad": 0.2, "ease_fine": 0.1}

    causes: Floats  # (films, rank) what watching a film says
    effects: Floats  # (films, rank) what leads to loving it
    shrinkage: Floats  # (2, rank) broad and fine
    log_lovers: Floats  # (films,)
    head: Rows  # (head,) ascending
    head_effects: Floats  # (rank, head) twice as quick this way round

    @classmethod
    def fit(cls, panel: "Panel") -> Self:
        viewer_scale = np.asarray(panel.watched.sum(axis=1) ** -0.25, np.float32)
        viewers, strengths, films = panel.svd(panel.watched + panel.loved, viewer_scale, RANK)
        penalties = np.array([[strengths[: place + 1].min()] for place in (BROAD, FINE)]) ** 2
        return cls(
            causes=films * panel.film_scale[:, None],
            effects=panel.loved.T.tocsr() @ (viewers * viewer_scale[:, None]),
            shrinkage=strengths / (strengths**2 + penalties),
            log_lovers=np.log1p(panel.loved.sum(axis=0)),
            head=no_rows(),
            head_effects=np.empty((len(strengths), 0), np.float32),
        )

    def for_films(self, rows: Rows, content: Content) -> Self:
        cold_start = content.cold_start
        causes, effects, log_lovers = (
            cold_start.fill(each[rows]) for each in (self.causes, self.effects, self.log_lovers)
        )
        head = np.sort(top(log_lovers - cold_start.drops, HEAD)).astype(np.int32)
        return type(self)(causes, effects, self.shrinkage, log_lovers, head, effects[head].T.copy())

    def fold_in(self, query: Query) -> FoldIn:
        taste = query.once(self._pulls).sum(axis=0) * self.shrinkage
        scores = np.stack([own @ self.head_effects for own in taste])
        leading = np.partition(scores, -min(LEADING_FILMS, len(self.head)))[:, -LEADING_FILMS:]
        scales = np.sqrt(np.square(leading).mean(axis=1, keepdims=True))
        scales[scales == 0] = 1
        return FoldIn(taste / scales, scores / scales)

    def score(self, query: Query, rows: Rows) -> Columns:
        broad, fine = query.once(self.fold_in).taste @ self.effects[rows].T
        return {"ease_broad": np.arcsinh(COMPRESSION * broad), "ease_fine": fine}

    def credit(self, query: Query, rows: Rows, slopes: Columns) -> Floats:
        """Each column is shared out among the ratings by their terms in it."""
        pulls = query.once(self._pulls)
        credit = np.zeros((len(rows), len(pulls)), np.float32)
        for (name, column), own in zip(
            self.score(query, rows).items(), self.shrinkage, strict=True
        ):
            terms = (self.effects[rows] * own) @ pulls.T
            totals = terms.sum(axis=1)
            credit += terms * (slopes[name] * column / np.where(totals, totals, np.inf))[:, None]
        return credit

    def _pulls(self, query: Query) -> Floats:
        interest = np.interp(query.history.stars, STARS, INTEREST).astype(np.float32)
        pulls: Floats = self.causes[query.history.films] * interest[:, None]
        return pulls
