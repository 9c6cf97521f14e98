"""For each film, the few others that go with it: loved by the same people, or rated alike.

Both take a block of films at a time, so no films × films table is ever held.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ratefive_models.biases import fit_biases
from ratefive_models.data import LOVED_STARS, Floats, OnProgress, Ratings, Rows
from ratefive_models.lab.exploring.results import RatedAlike, Rules
from ratefive_models.topk import NO_FILM, best

PARTNERS = 5
MOST_FILMS = 10_000  # more finds partners for rarer films, and takes longer
FILMS_IN_A_BLOCK = 500
# With fewer people in common, a pair is a coincidence.
FEWEST_LOVERS, FEWEST_RATERS = 4, 5
LEAST_LIFT = 1.25
# Shrinkage: a pair with this many people in common gets half its score. Higher favours famous
# films, and lower lets rare ones lead by chance.
RULE_SHRINKAGE, SHRINKAGE = 15, 100

Counts = NDArray[np.int32]


def fit_rules(sample: Ratings, on_progress: OnProgress) -> Rules:
    """Association rules, ranked by confidence × log lift, so that popularity alone can't lead."""
    loves = sample.only(sample.stars >= LOVED_STARS)
    lovers = loves.audience()
    films = _commonest(lovers, FEWEST_LOVERS)
    loved = loves.of_films(films).ones()
    usual = lovers[films] / sample.person_count

    def scores(block: slice) -> Floats:
        both = _products(loved, loved, block)
        confidence = both / lovers[films[block], None]
        lift = confidence / usual
        holds = (both >= FEWEST_LOVERS) & (lift >= LEAST_LIFT)
        strengths: Floats = holds * confidence * np.log(lift.clip(1))
        return strengths * both / (both + RULE_SHRINKAGE)

    return Rules(_best_partners(films, sample.film_count, scores, on_progress), lovers)


def fit_rated_alike(sample: Ratings, on_progress: OnProgress) -> RatedAlike:
    """By the shrunk correlation of residuals, over the people who rated both films."""
    films = _commonest(sample.audience(), FEWEST_RATERS)
    left = fit_biases(sample).residuals(sample).of_films(films)
    residuals, rated = left.matrix(), left.ones()
    squares = residuals.power(2)

    def scores(block: slice) -> Floats:
        raters = _products(rated, rated, block)
        spreads = np.sqrt(_products(squares, rated, block) * _products(rated, squares, block))
        correlations = _products(residuals, residuals, block) / spreads.clip(1e-6)
        shrunk: Floats = (raters >= FEWEST_RATERS) * correlations * raters / (raters + SHRINKAGE)
        return shrunk

    return RatedAlike(_best_partners(films, sample.film_count, scores, on_progress))


def _commonest(counts: Counts, fewest: int) -> Rows:
    return best(counts, np.flatnonzero(counts >= fewest).astype(np.int32), MOST_FILMS)


def _products(first: csr_array, second: csr_array, block: slice) -> Floats:
    products: Floats = (first[:, block].T.tocsr() @ second).toarray()
    return products


def _best_partners(
    films: Rows,
    film_count: int,
    scores_of: Callable[[slice], Floats],
    on_progress: OnProgress,
) -> Rows:
    """`scores_of` gives scores of shape (block, films). Only positive scores are kept."""
    partners = np.full((film_count, PARTNERS), NO_FILM, np.int32)
    for start in range(0, len(films), FILMS_IN_A_BLOCK):
        on_progress(start / len(films))
        block = slice(start, start + FILMS_IN_A_BLOCK)
        for place, scores in zip(range(len(films))[block], scores_of(block), strict=True):
            scores[place] = 0
            chosen = best(scores, np.flatnonzero(scores > 0).astype(np.int32), PARTNERS)
            partners[films[place], : len(chosen)] = films[chosen]
    return partners
