"""What the models say about each film for one person, in named columns.

A new feature is a file in this folder and a line in `Features`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, get_type_hints

import numpy as np

from ratefive_models.content import Content
from ratefive_models.data import Rows
from ratefive_models.features.ease import Ease
from ratefive_models.features.grades import Graded
from ratefive_models.features.interface import Columns, Feature, Query
from ratefive_models.features.kindred import Kindred
from ratefive_models.features.kinds import KindMatch
from ratefive_models.features.logistic import Logistic
from ratefive_models.features.popularity import Popularity
from ratefive_models.features.stars import Stars
from ratefive_models.features.traits import TraitMatch

if TYPE_CHECKING:
    from ratefive_models.features.panel import Panel


@dataclass(frozen=True)
class Features:
    kindred: Kindred
    ease: Ease
    logistic: Logistic
    kinds: KindMatch
    traits: TraitMatch
    stars: Stars
    popularity: Popularity
    graded: Graded

    @classmethod
    def fit(cls, panel: "Panel") -> Self:
        fitted: list[Any] = [kind.fit(panel) for kind in FEATURES.values()]
        return cls(*fitted).for_films(
            np.arange(len(panel.content.audience), dtype=np.int32), panel.content
        )

    def for_films(self, rows: Rows, content: Content) -> Self:
        adapted: list[Any] = [each.for_films(rows, content) for each in self]
        return type(self)(*adapted)

    def __iter__(self) -> Iterator[Feature]:
        return (getattr(self, name) for name in FEATURES)

    def score(self, query: Query, rows: Rows) -> Columns:
        return {name: column for each in self for name, column in each.score(query, rows).items()}


FEATURES: dict[str, type[Feature]] = get_type_hints(Features)
STARTING_WEIGHTS = {name: w for kind in FEATURES.values() for name, w in kind.WEIGHTS.items()}
