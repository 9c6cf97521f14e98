"""Samples of people, for work that can't take them all."""

import numpy as np
from numpy.typing import NDArray

from ratefive_models.data import Ratings, Rows
from ratefive_models.hashing import scramble


def queue(ratings: Ratings, person_keys: NDArray[np.int64]) -> Rows:
    """Everyone who has ratings, in an order that looks random and is the same in every run."""
    people = np.argsort(scramble(person_keys)).astype(np.int32)
    return people[ratings.lengths()[people] > 0]


def as_many_as_fit(ratings: Ratings, people: Rows, *, most_ratings: int) -> Rows:
    """The first of `people`, and at least one."""
    fitting = np.count_nonzero(np.cumsum(ratings.lengths()[people]) <= most_ratings)
    return people[: max(fitting, 1)]
