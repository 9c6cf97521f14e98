"""Everything that a snapshot serves: stars, picks, cards and similar titles."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ratefive_models import parts
from ratefive_models.data import HIGHEST_STARS, LOWEST_STARS, Floats, History, Mask, Rows
from ratefive_models.picks.cards import choose_cards
from ratefive_models.picks.kindred import Kindred, _some
from ratefive_models.picks.kinds import Kinds
from ratefive_models.picks.ranking import rank
from ratefive_models.picks.series import Series
from ratefive_models.similar.model import SimilarTitles
from ratefive_models.svdpp.model import StarModel

# Names the layout of `to_parts`. Raise it whenever a field of any part changes.
FORMAT = 1

LIKED_STARS = 3.5
MOST_REASONS = 3


@dataclass(frozen=True)
class Pick:
    film: int
    predicted_stars: float
    because: tuple[int, ...]  # the person's own liked films that did most for it


@dataclass(frozen=True)
class Recommender:
    audience: NDArray[np.int32]  # (films,) how many of the data set's people rated each
    stars: StarModel
    kindred: Kindred
    kinds: Kinds
    series: Series
    similar: SimilarTitles

    def to_parts(self) -> tuple[parts.Arrays, parts.Values]:
        """Plain arrays under keys that are safe as file names, and values fit for JSON."""
        return parts.take_apart(self)

    @classmethod
    def from_parts(cls, arrays: Mapping[str, NDArray[Any]], values: Mapping[str, Any]) -> Self:
        recommender: Self = parts.put_together(cls, arrays, values)
        return recommender

    def predict(self, history: History, films: Rows) -> Floats:
        return self.stars.predict(self.stars.fold_in(_in_order(history)), films)

    def predict_unknown_film(self, history: History) -> float:
        """What the person would give the films that we know least about, on average."""
        obscure = np.flatnonzero(self.audience == self.audience.min()).astype(np.int32)
        return float(np.clip(self.predict(history, obscure).mean(), LOWEST_STARS, HIGHEST_STARS))

    def picks(self, history: History, count: int, allowed: Mask) -> list[Pick]:
        history = _in_order(history)
        stars = self.stars.predict(self.stars.fold_in(history))
        scores = self.kindred.scores(history) + 0.5 * stars
        taste = self.kinds.taste(history.films[history.stars >= LIKED_STARS])
        films = rank(scores, history, count, allowed, taste, self.series)
        some = _some(history)
        liked = some.stars >= LIKED_STARS
        return [
            Pick(int(film), float(stars[film]), _reasons(some.films[liked], own[liked]))
            for film, own in zip(films, self.kindred.contributions(some, films), strict=True)
        ]

    def cards(self, history: History, count: int, allowed: Mask, showing: Rows) -> Rows:
        """Films to offer for rating, apart from those answered and those `showing` now."""
        return choose_cards(
            history,
            count,
            allowed,
            showing,
            audience=self.audience,
            kinds=self.kinds,
            series=self.series,
        )


def _in_order(history: History) -> History:
    """Sums of floats depend on their order, and the picks must not."""
    order = np.argsort(history.films)
    return replace(history, films=history.films[order], stars=history.stars[order])


def _reasons(liked: Rows, contributions: Floats) -> tuple[int, ...]:
    strongest = np.argsort(-contributions, kind="stable")[:MOST_REASONS]
    return tuple(int(liked[place]) for place in strongest if contributions[place] > 0)
