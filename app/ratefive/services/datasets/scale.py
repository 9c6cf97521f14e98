"""Between a data set's own ratings and the five stars that models and pages use."""

from dataclasses import dataclass

import numpy as np

from ratefive_models.data import HIGHEST_STARS, LOWEST_STARS, Floats

_STARS = (LOWEST_STARS, HIGHEST_STARS)


@dataclass(frozen=True)
class Scale:
    lowest: float
    highest: float

    def to_stars(self, ratings: Floats) -> Floats:
        if self._is_stars:
            return ratings
        return np.interp(ratings, (self.lowest, self.highest), _STARS).astype(np.float32)

    def from_stars(self, stars: Floats) -> Floats:
        if not self._is_stars:
            return np.interp(stars, _STARS, (self.lowest, self.highest)).astype(np.float32)
        return np.clip(stars, self.lowest, self.highest)

    @property
    def _is_stars(self) -> bool:
        return self.highest == HIGHEST_STARS and self.lowest >= LOWEST_STARS
