"""A ridge regression from the films that people watched to those that they loved.

It is EASE (Steck, 2019) kept to its leading components, so it needs no films × films matrix.
It reads a history of any length, and is the strongest feature for a long one.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from ratefive_models.data import Floats, Rows
from ratefive_models.features.interface import Columns, Query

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


@dataclass(frozen=True)
class Ease:
    WEIGHTS: ClassVar = {"ease_broad": 0.2, "ease_fine": 0.1}

    causes: Floats  # (films, rank) what watching a film says
    effects: Floats  # (films, rank) what leads to loving it
    shrinkage: Floats  # (2, rank) broad and fine

    @classmethod
    def fit(cls, panel: "Panel") -> Self:
        viewer_scale = np.asarray(panel.watched.sum(axis=1) ** -0.25, np.float32)
        viewers, strengths, films = panel.svd(panel.watched + panel.loved, viewer_scale, RANK)
        penalties = np.array([[strengths[: place + 1].min()] for place in (BROAD, FINE)]) ** 2
        return cls(
            causes=films * panel.film_scale[:, None],
            effects=panel.loved.T.tocsr() @ (viewers * viewer_scale[:, None]),
            shrinkage=strengths / (strengths**2 + penalties),
        )

    def taste(self, query: Query) -> Floats:
        """Broad and fine, shape (2, rank)."""
        taste = self._pulls(query).sum(axis=0) * self.shrinkage
        leading = np.sort(taste @ self.effects.T)[:, -LEADING_FILMS:]
        scales = np.sqrt(np.square(leading).mean(axis=1, keepdims=True))
        scaled: Floats = taste / np.where(scales > 0, scales, 1)
        return scaled

    def score(self, query: Query, rows: Rows) -> Columns:
        broad, fine = query.once(self.taste) @ self.effects[rows].T
        return {"ease_broad": np.arcsinh(COMPRESSION * broad), "ease_fine": fine}

    def credit(self, query: Query, rows: Rows, slopes: Columns) -> Floats:
        """Each column is shared out among the ratings by their terms in it."""
        pulls = self._pulls(query)
        credit = np.zeros((len(rows), len(pulls)), np.float32)
        for (name, column), own in zip(
            self.score(query, rows).items(), self.shrinkage, strict=True
        ):
            terms = (self.effects[rows] * own) @ pulls.T
            totals = terms.sum(axis=1)
            credit += terms * (slopes[name] * column / np.where(totals, totals, np.inf))[:, None]
        return credit

    def _pulls(self, query: Query) -> Floats:
        interest = np.interp(query.watched.stars, STARS, INTEREST).astype(np.float32)
        pulls: Floats = self.causes[query.watched.films] * interest[:, None]
        return pulls
