"""Ranks films for a half-remembered plot, by the terms that it shares with their descriptions."""

from collections.abc import Sequence

import numpy as np

from ratefive.services.catalogue.related_words import RELATED_TERMS
from ratefive_models.content.search_index import Postings, SearchIndex
from ratefive_models.data import Floats, Mask, Rows

MOST_TERMS = 16  # bounds the work
FAME = 0.8  # higher favours the well-known film over the one whose description fits best
NEARLY = 0.85  # what a related or longer word counts for, beside the word itself
LETTERS_OF_A_WORD_PART = 4  # "ship" finds "shipwreck", but "car" doesn't find "carnival"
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
    scores, rarities, found, of_term = np.zeros((4, film_count), np.float32)
    all_rarities = 0.0
    for term in typed:
        rows, weights = index.plots.having(term)
        rarity = _rarity(len(rows), film_count)
        # A word alone may be an unfinished title or name, so only the word itself counts.
        near, near_weights = (
            _nearly_having(index.plots, term, typed) if len(typed) > 1 else (rows, weights)
        )
        of_term[near] = NEARLY * _rarity(len(near), film_count) * near_weights
        of_term[rows] = rarity * weights
        scores[near] += of_term[near]
        rarities[near] += NEARLY * rarity
        rarities[rows] += (1 - NEARLY) * rarity
        found[near] += 1
        all_rarities += rarity
    fits = (rarities >= LEAST_SHARE * all_rarities) & (found >= min(len(typed), 2))
    clear_share = CLEAR_SHARE if len(typed) >= TERMS_OF_A_PLOT else CLEAR_SHARE_OF_FEW
    is_clear = fits & (rarities >= clear_share * all_rarities)
    return np.where(fits, scores + FAME * index.fame, -np.inf), is_clear


def _nearly_having(plots: Postings, term: str, typed: Sequence[str]) -> tuple[Rows, Floats]:
    """The films with this term, a related one, or one that begins with it. A row may come twice.

    No word stands in for two of those typed, as "sibling" would for "brother sister".
    """
    own = plots.starting_with(term) if len(term) >= LETTERS_OF_A_WORD_PART else plots.having(term)
    taken = (RELATED_TERMS.get(other, ()) for other in typed if other != term)
    related = RELATED_TERMS.get(term, set()).difference([term], *taken)
    found = [own, *map(plots.having, sorted(related))]
    rows, weights = map(np.concatenate, zip(*found, strict=True))
    return rows, weights


def _rarity(having: int, film_count: int) -> float:
    return float(np.log((film_count + 1) / (min(having, film_count) + 0.5)))
