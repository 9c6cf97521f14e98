"""A film that nobody has rated borrows from the rated films that are most like it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ratefive_models.content.similar import SimilarTitles
from ratefive_models.data import Floats, History, Ratings, Rows
from ratefive_models.features.svdpp.model import StarModel
from ratefive_models.topk import best

# More stand-ins give steadier guesses, from films that are less alike.
LENDERS = 20
# Higher lets the closest stand-in, such as a sequel's first part, outweigh the others.
SHARPNESS = 4
# How much of its stars a film borrows. The rest is what its own genres and makers predict.
BORROWED_STARS = 0.85
HALVING_RATINGS = 4
# How far a borrowed score drops. An old film that nobody rated is obscure, and a new one only new.
NEW_FILM_DROP, OLD_FILM_DROP = 0.5, 3.0
# Each costs a search at training time, so past this many only the newest borrow.
MOST_BORROWERS = 10_000


@dataclass(frozen=True)
class ColdStart:
    borrowers: Rows  # (borrowers,)
    lenders: Rows  # (borrowers, LENDERS) the most alike first
    shares: Floats  # (borrowers, LENDERS) each row adds up to one
    drops: Floats  # (borrowers,)
    closest: Rows  # (films,) each film itself, or a borrower's first lender

    def in_history(self, history: History) -> History:
        """For the models that know a film only by who watched it."""
        return replace(history, films=self.closest[history.films])

    def in_scores(self, scores: Floats) -> Floats:
        lent = scores.copy()
        borrowed = self._mean(scores) - self.drops
        lent[self.borrowers] = np.maximum(scores[self.borrowers], borrowed)
        return lent

    def in_stars(self, stars: StarModel, learned_from: Ratings) -> StarModel:
        """A film borrows less as it gathers ratings of its own, from the site's visitors."""
        counts = np.bincount(learned_from.films, minlength=len(self.closest))[self.borrowers]
        borrowed = BORROWED_STARS * HALVING_RATINGS / (HALVING_RATINGS + counts)

        def lent(values: Floats) -> Floats:
            values = values.copy()
            values[self.borrowers] += (borrowed * (self._mean(values) - values[self.borrowers]).T).T
            return values

        return replace(stars, baselines=lent(stars.baselines), vectors=lent(stars.vectors))

    def _mean(self, values: Floats) -> Floats:
        mean: Floats = np.einsum("bl,bl...->b...", self.shares, values[self.lenders])
        return mean


def find_cold_start(similar: SimilarTitles, audience: NDArray[np.int32]) -> ColdStart:
    rated, unrated = (np.flatnonzero(m).astype(np.int32) for m in (audience > 0, audience == 0))
    width = min(LENDERS, len(rated))
    found = {}
    for film in best(similar.years, unrated, MOST_BORROWERS).tolist():
        likeness = similar.shared_terms(film) * similar.prominence
        own = best(likeness, rated, width)
        if likeness[own[0]] > 0:
            found[film] = own, likeness[own] / likeness[own[0]]
    borrowers = np.array(list(found), np.int32)
    lenders = np.array([own for own, _ in found.values()], np.int32).reshape(-1, width)
    weights = np.array([w**SHARPNESS for _, w in found.values()], np.float32).reshape(-1, width)
    closest = np.arange(len(audience), dtype=np.int32)
    closest[borrowers] = lenders[:, 0]
    is_new = similar.years[borrowers] > similar.years[rated].max()
    return ColdStart(
        borrowers,
        lenders,
        shares=weights / weights.sum(axis=1, keepdims=True),
        drops=np.where(is_new, NEW_FILM_DROP, OLD_FILM_DROP).astype(np.float32),
        closest=closest,
    )
