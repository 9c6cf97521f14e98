"""A film that nobody has rated borrows from the rated films that are most like it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ratefive_models.content.similar import SimilarTitles
from ratefive_models.data import Floats, Rows
from ratefive_models.topk import best

# More lenders give steadier guesses, from films that are less alike.
LENDERS = 20
# Higher lets the closest lender, such as a sequel's first part, outweigh the others.
SHARPNESS = 4
# How far a borrowed score drops. An old film that nobody rated is obscure, and a new one only new.
NEW_FILM_DROP, OLD_FILM_DROP = 0.5, 3.0
# Each costs a search at training time, so past this many only the newest borrow.
MOST_BORROWERS = 10_000


@dataclass(frozen=True)
class ColdStart:
    borrowers: Rows  # (borrowers,)
    shares: csr_array  # (borrowers, films) of their lenders; each row adds up to one
    closest: Rows  # (films,) each film itself, or a borrower's first lender
    drops: Floats  # (films,)

    def fill(self, values: Floats, borrowed: Floats | float = 1.0) -> Floats:
        """Takes an array with a row for each film, and gives borrowers their lenders' mean.

        `borrowed` says how much of it, for all of them or for each.
        """
        filled = values.copy()
        filled[self.borrowers] += (borrowed * (self.shares @ values - values[self.borrowers]).T).T
        return filled


def find_cold_start(similar: SimilarTitles, audience: NDArray[np.int32]) -> ColdStart:
    rated, unrated = (np.flatnonzero(m).astype(np.int32) for m in (audience > 0, audience == 0))
    width = min(LENDERS, len(rated))
    found = {}
    for film in best(similar.years, unrated, MOST_BORROWERS).tolist():
        similarity = similar.shared_terms(film) * similar.prominence
        own = best(similarity, rated, width)
        if similarity[own[0]] > 0:
            found[film] = own, (similarity[own] / similarity[own[0]]) ** SHARPNESS
    borrowers = np.array(list(found), np.int32)
    lenders = np.array([own for own, _ in found.values()], np.int32).reshape(-1, width)
    shares = np.array([each / each.sum() for _, each in found.values()], np.float32)
    starts = np.arange(len(borrowers) + 1, dtype=np.int32) * width

    closest, drops = np.arange(len(audience), dtype=np.int32), np.zeros(len(audience), np.float32)
    closest[borrowers] = lenders[:, 0]
    is_new = similar.years[borrowers] > similar.years[rated].max()
    drops[borrowers] = np.where(is_new, NEW_FILM_DROP, OLD_FILM_DROP)
    shape = len(borrowers), len(audience)
    return ColdStart(
        borrowers, csr_array((shares.ravel(), lenders.ravel(), starts), shape), closest, drops
    )
