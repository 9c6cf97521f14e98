"""The labels' grades, and how far a film's other figures are only borrowed."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from ratefive_models.content import Content
from ratefive_models.content.grades import Grades
from ratefive_models.data import Floats, Rows
from ratefive_models.features.interface import Columns, Query

if TYPE_CHECKING:
    from ratefive_models.features.panel import Panel


@dataclass(frozen=True)
class Graded:
    # No held-out person has rated a film that borrows, so the weight of "borrowed" is never moved.
    # "today" is the same for all of a person's films: the ranker chooses its weights by it.
    WEIGHTS: ClassVar = {"seen": 0.0, "regard": 0.0, "borrowed": -1.0, "today": 0.0}

    grades: Grades
    drops: Floats  # (films,)
    order: Rows  # (graded films,) the most seen and best regarded first

    @classmethod
    def fit(cls, panel: "Panel") -> Self:
        return cls._of(panel.content)

    def for_films(self, rows: Rows, content: Content) -> Self:
        return self._of(content)

    @classmethod
    def _of(cls, content: Content) -> Self:
        grades = content.grades
        graded = np.flatnonzero(grades.seen).astype(np.int32)
        order = np.argsort(-(grades.seen + grades.regard)[graded], kind="stable")
        return cls(grades, content.cold_start.drops, graded[order])

    def today(self, query: Query) -> float:
        return self.grades.today(query.history)

    def score(self, query: Query, rows: Rows) -> Columns:
        return {
            "seen": self.grades.seen[rows],
            "regard": self.grades.regard[rows],
            "borrowed": self.drops[rows],
            "today": np.full(len(rows), query.once(self.today), np.float32),
        }

    def credit(self, query: Query, rows: Rows, slopes: Columns) -> Floats:
        return np.zeros((len(rows), len(query.history.films)), np.float32)
