"""Choosing rows by score."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ratefive_models.data import Mask, Rows

NO_FILM = -1  # fills a list that has run out


def films_left(allowed: Mask, *excluded: Rows) -> Rows:
    left = allowed.copy()
    for films in excluded:
        left[films] = False
    return np.flatnonzero(left).astype(np.int32)


def best(scores: NDArray[Any], films: Rows, count: int) -> Rows:
    """The `count` of `films` that score highest, best first; of equals, the earlier."""
    if 0 < count < len(films):
        own = scores[films]
        films = films[own >= np.partition(own, -count)[-count]]
    return films[np.argsort(-scores[films], kind="stable")[:count]]
