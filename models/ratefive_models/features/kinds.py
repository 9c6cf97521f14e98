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
    usual_profile: Floats  # (kinds,) the mean over everybody's ratings

    @classmethod
    def fit(cls, panel: "Panel") -> Self:
        return cls._of(panel.content)

    def for_films(self, rows: Rows, content: Content) -> Self:
        return self._of(content)

    @classmethod
    def _of(cls, content: Content) -> Self:
        audience = content.audience
        profiles = content.kinds.profiles(np.arange(len(audience), dtype=np.int32))
        return cls(profiles, (audience @ profiles / (audience.sum() + 2)).astype(np.float32))

    def score(self, query: Query, rows: Rows) -> Columns:
        return {"kind": self.profiles[rows] @ query.once(self._pulls).sum(axis=0)}

    def credit(self, query: Query, rows: Rows, slopes: Columns) -> Floats:
        return slopes["kind"][:, None] * (self.profiles[rows] @ query.once(self._pulls).T)

    def _pulls(self, query: Query) -> Floats:
        history = query.history
        approval = np.interp(history.stars, STARS, APPROVAL) / max(len(history.films), 1)
        unusual = self.profiles[history.films] - self.usual_profile
        pulls: Floats = unusual * approval[:, None].astype(np.float32)
        return pulls
