"""Samples of people, for work that can't take them all."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ratefive_models.data import Ratings, Rows


def queue(ratings: Ratings, person_keys: NDArray[np.int64]) -> Rows:
    """Everyone who has ratings, in an order that looks random and is the same in every run."""
    people = np.argsort(scramble(person_keys)).astype(np.int32)
    return people[ratings.lengths()[people] > 0]


def as_many_as_fit(ratings: Ratings, people: Rows, *, most_ratings: int) -> Rows:
    """The first of `people`, and at least one."""
    fitting = np.count_nonzero(np.cumsum(ratings.lengths()[people]) <= most_ratings)
    return people[: max(fitting, 1)]


def scramble(keys: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
    """SplitMix64 (Steele, Lea and Flood, 2014) of each key, less the sign bit."""
    mixed = keys.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.array((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(1), np.int64)
