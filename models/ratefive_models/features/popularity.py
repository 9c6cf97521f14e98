"""How many viewers watched each film, and loved it. It is the same for everybody."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from ratefive_models.content import Content
from ratefive_models.data import Floats, Rows, no_rows
from ratefive_models.features.interface import Columns, Query

if TYPE_CHECKING:
    from ratefive_models.features.panel import Panel


@dataclass(frozen=True)
class Popularity:
    WEIGHTS: ClassVar = {"lovers": -0.4, "audience": 0.0}

    log_lovers: Floats  # (films,)
    log_audience: Floats  # (films,)
    order: Rows  # (films,) the most loved first

    @classmethod
    def fit(cls, panel: "Panel") -> Self:
        return cls(
            np.log1p(panel.loved.sum(axis=0)), np.log1p(panel.watched.sum(axis=0)), no_rows()
        )

    def for_films(self, rows: Rows, content: Content) -> Self:
        lovers, audience = (
            content.cold_start.fill(each[rows]) for each in (self.log_lovers, self.log_audience)
        )
        order = np.argsort(content.cold_start.drops - lovers, kind="stable").astype(np.int32)
        return type(self)(lovers, audience, order)

    def score(self, query: Query, rows: Rows) -> Columns:
        return {"lovers": self.log_lovers[rows], "audience": self.log_audience[rows]}

    def credit(self, query: Query, rows: Rows, slopes: Columns) -> Floats:
        return np.zeros((len(rows), len(query.history.films)), np.float32)
