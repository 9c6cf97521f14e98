"""How like each film's genres and era are to what sets a person's ratings apart."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from ratefive_models.content import Content
from ratefive_models.data import Floats, Rows
from ratefive_models.features.interface import Columns, Query

if TYPE_CHECKING:
    from ratefive_models.features.panel import Panel

# How much a rating speaks for its film's kinds, by its stars.
STARS, APPROVAL = (1.0, 3.0, 5.0), (-0.3, 0.4, 1.0)


@dataclass(frozen=True)
class KindMatch:
    WEIGHTS: ClassVar = {"kind": 1.5}

    profiles: Floats  # (films, kinds)
    usual_profile: Floats  # (kinds,) the mean over all viewing

    @classmethod
    def fit(cls, panel: "Panel") -> Self:
        return cls._of(panel.content)

    def for_films(self, rows: Rows, content: Content) -> Self:
        return self._of(content)

    @classmethod
    def _of(cls, content: Content) -> Self:
        profiles = content.kinds.profiles(np.arange(len(content.audience), dtype=np.int32))
        return cls(profiles, content.grades.renown() @ profiles)

    def score(self, query: Query, rows: Rows) -> Columns:
        return {"kind": self.profiles[rows] @ query.once(self._pulls).sum(axis=0)}

    def credit(self, query: Query, rows: Rows, slopes: Columns) -> Floats:
        return slopes["kind"][:, None] * (self.profiles[rows] @ query.once(self._pulls).T)

    def _pulls(self, query: Query) -> Floats:
        unusual = self.profiles[query.history.films] - self.usual_profile
        return unusual * query.once(approval)[:, None]


def approval(query: Query) -> Floats:
    """Each rating's weight in a mean of what the person likes, shape (ratings,)."""
    stars = query.history.stars
    return np.asarray(np.interp(stars, STARS, APPROVAL) / max(len(stars), 1), np.float32)
