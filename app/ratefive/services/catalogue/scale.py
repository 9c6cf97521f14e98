"""Between a data set's own ratings and the five stars that models and pages use."""

from dataclasses import dataclass

import numpy as np

from ratefive_models.data import HIGHEST_STARS, LOWEST_STARS, Floats


@dataclass(frozen=True)
class Scale:
    lowest: float
    highest: float

    def to_stars(self, ratings: Floats) -> Floats:
        if self._is_stars:
            return ratings
        return LOWEST_STARS + (ratings - self.lowest) * self._stars_per_point

    def from_stars(self, stars: Floats) -> Floats:
        if not self._is_stars:
            stars = self.lowest + (stars - LOWEST_STARS) / self._stars_per_point
        return np.clip(stars, self.lowest, self.highest)

    @property
    def _is_stars(self) -> bool:
        return self.highest == HIGHEST_STARS and self.lowest >= LOWEST_STARS

    @property
    def _stars_per_point(self) -> float:
        return (HIGHEST_STARS - LOWEST_STARS) / (self.highest - self.lowest)
