"""How far each film has what sets a person's ratings apart: a column for each group of traits."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from ratefive_models.content import Content
from ratefive_models.content.traits import GROUPS, Traits
from ratefive_models.data import Floats, Rows
from ratefive_models.features.interface import Columns, Query
from ratefive_models.features.kinds import approval
from ratefive_models.topk import Entries, entries

if TYPE_CHECKING:
    from ratefive_models.features.panel import Panel

# Anyone may love one foreign film, so this much of the first rating of each is not counted.
DOUBTS = {"language": 0.8, "country": 0.8}
_DOUBTS_BY_GROUP = np.array([DOUBTS.get(name, 0) for name in GROUPS], np.float32)


@dataclass(frozen=True)
class TraitMatch:
    WEIGHTS: ClassVar = {
        "language": 0.7,
        "country": 0.2,
        "director": 0.5,
        "lead": 0.2,
        "era": 0.2,
        "mood": 0.5,
        "fans": 0.5,
    }

    traits: Traits

    @classmethod
    def fit(cls, panel: "Panel") -> Self:
        return cls(panel.content.traits)

    def for_films(self, rows: Rows, content: Content) -> Self:
        return type(self)(content.traits)

    def taste(self, query: Query) -> Floats:
        """What each trait adds to a film's column, shape (traits,)."""
        traits, weights = self.traits, query.once(approval)
        ratings, held, values = query.once(self._rated)
        taste: Floats = -weights.sum() * traits.usual
        np.add.at(taste, held, weights.take(ratings) * values)
        return taste * query.once(self._worths)

    def _rated(self, query: Query) -> Entries:
        return entries(self.traits.matrix, query.history.films)

    def _worths(self, query: Query) -> Floats:
        """What a match in each trait counts for this person, shape (traits,)."""
        traits = self.traits
        _, held, _ = query.once(self._rated)
        counts = np.bincount(held).take(held)
        worths = traits.rarities.copy()
        worths[held] *= 1 - _DOUBTS_BY_GROUP.take(traits.groups.take(held)) / counts
        return worths

    def score(self, query: Query, rows: Rows) -> Columns:
        films, held, values = entries(self.traits.matrix, rows)
        cells = self.traits.groups.take(held) * len(rows) + films
        table = np.zeros(len(GROUPS) * len(rows), np.float32)
        np.add.at(table, cells, values * query.once(self.taste).take(held))
        return dict(zip(GROUPS, table.reshape(len(GROUPS), len(rows)), strict=True))

    def credit(self, query: Query, rows: Rows, slopes: Columns) -> Floats:
        traits, history = self.traits, query.history
        films, held, values = entries(traits.matrix, rows)
        rates = np.array([slopes[name] for name in GROUPS])[traits.groups[held], films]
        shown, places = np.unique(held, return_inverse=True)
        worth = np.zeros((len(rows), len(shown)), np.float32)
        worth[films, places] = rates * values * query.once(self._worths)[held]

        ratings, theirs, their_values = query.once(self._rated)
        place_of = np.full(len(traits.usual), -1)
        place_of[shown] = np.arange(len(shown))
        shared = np.flatnonzero(place_of.take(theirs) >= 0)
        rated = np.zeros((len(shown), len(history.films)), np.float32)
        rated[place_of[theirs[shared]], ratings[shared]] = their_values[shared]
        credit: Floats = worth @ (rated - traits.usual[shown, None]) * query.once(approval)
        return credit
