"""Choices that look random, but stay the same from run to run and as the data grows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def scramble(keys: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
    """SplitMix64 (Steele, Lea and Flood, 2014) of each key, less the sign bit."""
    mixed = keys.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.array((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(1), np.int64)
