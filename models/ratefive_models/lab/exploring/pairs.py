"""For each film, the few others that go with it: loved by the same people, or rated alike.

Both take a block of films at a time, so nothing here is ever films × films.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ratefive_models import sampling
from ratefive_models.biases import fit_biases
from ratefive_models.data import LOVED_STARS, Floats, OnProgress, Ratings, Rows
from ratefive_models.lab.exploring.results import RatedAlike, Rules
from ratefive_models.topk import NO_FILM, best

PARTNERS = 5
# The time grows with both. More finds partners for rarer films.
MOST_RATINGS, MOST_FILMS = 2_000_000, 10_000
FILMS_IN_A_BLOCK = 500
# With fewer people in common, a pair is a coincidence.
FEWEST_LOVERS, FEWEST_RATERS = 4, 5
LEAST_LIFT = 1.25
# The people in common at which a rule, and a correlation, count half. More favours famous films,
# and fewer lets rare ones lead by chance.
HALVING_LOVERS, HALVING_RATERS = 15, 100

Counts = NDArray[np.int32]


def panel_of(ratings: Ratings, person_keys: NDArray[np.int64]) -> Ratings:
    people = sampling.queue(ratings, person_keys)
    return ratings.of_people(sampling.as_many_as_fit(ratings, people, most_ratings=MOST_RATINGS))


def fit_rules(panel: Ratings, on_progress: OnProgress) -> Rules:
    """Ranked by confidence × the log of lift: often true, and not merely because of popularity."""
    loves = panel.only(panel.stars >= LOVED_STARS)
    lovers = loves.audience()
    films = _commonest(lovers, FEWEST_LOVERS)
    loved = loves.of_films(films).ones()
    usual = lovers[films] / panel.person_count

    def scores(block: slice) -> tuple[Floats, Floats]:
        both = _products(loved, loved, block)
        confidence = both / lovers[films[block], None]
        lift = confidence / usual
        holds = (both >= FEWEST_LOVERS) & (lift >= LEAST_LIFT)
        return holds * confidence * np.log(lift.clip(1)) * both / (both + HALVING_LOVERS), both

    partners, both = _best_partners(films, panel.film_count, scores, on_progress)
    return Rules(partners, both, lovers, panel.person_count)


def fit_rated_alike(panel: Ratings, on_progress: OnProgress) -> RatedAlike:
    """By the correlation of what the biases leave, over those who rated both, damped when few."""
    films = _commonest(panel.audience(), FEWEST_RATERS)
    left = fit_biases(panel).residuals(panel).of_films(films)
    residuals, rated = left.matrix(), left.ones()
    squares = residuals.power(2)

    def scores(block: slice) -> tuple[Floats, Floats]:
        raters = _products(rated, rated, block)
        spreads = np.sqrt(_products(squares, rated, block) * _products(rated, squares, block))
        correlations = _products(residuals, residuals, block) / spreads.clip(1e-6)
        return (raters >= FEWEST_RATERS) * correlations * raters / (raters + HALVING_RATERS), raters

    return RatedAlike(*_best_partners(films, panel.film_count, scores, on_progress))


def _commonest(counts: Counts, fewest: int) -> Rows:
    return best(counts, np.flatnonzero(counts >= fewest).astype(np.int32), MOST_FILMS)


def _products(first: csr_array, second: csr_array, block: slice) -> Floats:
    products: Floats = (first[:, block].T.tocsr() @ second).toarray()
    return products


def _best_partners(
    films: Rows,
    film_count: int,
    scores_of: Callable[[slice], tuple[Floats, Floats]],
    on_progress: OnProgress,
) -> tuple[Rows, Counts]:
    """`scores_of` gives scores and counts of (block, `films`). A partner's score is positive."""
    partners = np.full((film_count, PARTNERS), NO_FILM, np.int32)
    kept_counts = np.zeros_like(partners)
    for block in _blocks(len(films), on_progress):
        for place, scores, counts in zip(range(len(films))[block], *scores_of(block), strict=True):
            scores[place] = 0
            chosen = best(scores, np.flatnonzero(scores > 0).astype(np.int32), PARTNERS)
            partners[films[place], : len(chosen)] = films[chosen]
            kept_counts[films[place], : len(chosen)] = counts[chosen]
    return partners, kept_counts


def _blocks(count: int, on_progress: OnProgress) -> Iterator[slice]:
    for start in range(0, count, FILMS_IN_A_BLOCK):
        on_progress(start / count)
        yield slice(start, start + FILMS_IN_A_BLOCK)
