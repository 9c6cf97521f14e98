"""Ranks films for a half-remembered plot, by the terms that it shares with their descriptions."""

from collections.abc import Sequence

import numpy as np

from ratefive_models.content.search_index import SearchIndex
from ratefive_models.data import Floats, Mask

MOST_TERMS = 16  # bounds the work
FAME = 0.5  # higher favours the well-known film over the one whose description fits best
# A film is listed if it has this share of what was typed, each term weighted by its rarity.
# Lower forgives a worse memory, and finds more for nonsense.
LEAST_SHARE = 0.25
TERMS_OF_A_PLOT = 4
# The share that makes it a close match. Fewer terms may be a title that the catalogue lacks.
CLEAR_SHARE, CLEAR_SHARE_OF_FEW = 0.4, 0.7


def score(index: SearchIndex, typed: Sequence[str]) -> tuple[Floats, Mask]:
    """Each film's score, or minus infinity if it doesn't fit, and whether it clearly fits."""
    typed = list(dict.fromkeys(typed))[:MOST_TERMS]
    film_count = len(index.fame)
    scores, rarities, found = np.zeros((3, film_count), np.float32)
    all_rarities = 0.0
    for term in typed:
        rows, weights = index.plots.having(term)
        rarity = np.float32(np.log((film_count + 1) / (len(rows) + 0.5)))
        scores[rows] += rarity * weights
        rarities[rows] += rarity
        found[rows] += 1
        all_rarities += float(rarity)
    fits = (rarities >= LEAST_SHARE * all_rarities) & (found >= min(len(typed), 2))
    clear_share = CLEAR_SHARE if len(typed) >= TERMS_OF_A_PLOT else CLEAR_SHARE_OF_FEW
    is_clear = fits & (rarities >= clear_share * all_rarities)
    return np.where(fits, scores + FAME * index.fame, -np.inf), is_clear
