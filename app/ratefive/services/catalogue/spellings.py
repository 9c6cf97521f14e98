"""Finds, among many texts, those that are a slip or two from what was typed."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA


class Spellings:
    """One slip changes a text's length by one at most, and adds or drops one letter at most.

    That rules out nearly all texts, far more quickly than comparing each.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._lengths = np.fromiter(map(len, texts), np.int32)
        self._letters = np.zeros(len(texts), np.uint64)
        owners = np.repeat(np.arange(len(texts)), self._lengths)
        np.bitwise_or.at(self._letters, owners, _bits("".join(texts)))

    def near(self, typed: str, most_slips: int) -> list[tuple[int, int]]:
        """Positions among the texts, each with its number of slips."""
        letters = np.bitwise_or.reduce(_bits(typed))
        is_possible = np.abs(self._lengths - len(typed)) <= most_slips
        is_possible &= np.bitwise_count(self._letters & ~letters) <= most_slips
        is_possible &= np.bitwise_count(letters & ~self._letters) <= most_slips
        possible = {each: self._texts[each] for each in np.flatnonzero(is_possible).tolist()}
        found = process.extract(
            typed, possible, scorer=OSA.distance, score_cutoff=most_slips, limit=None
        )
        return [(position, int(slips)) for _, slips, position in found]


def _bits(text: str) -> NDArray[np.uint64]:
    """One for each letter. Letters that share a bit only let more texts through to be compared."""
    bits: NDArray[np.uint64] = np.uint64(1) << np.fromiter(map(ord, text), np.uint64) % 64
    return bits
