"""Neighbourhood filtering.

    stars = expected + Σ similarity × (neighbour's stars − its expected) / Σ similarity

over the nearest neighbours whose similarity is positive. Surprise finds the similarities. The sums
are done here, for all films at once, because Surprise takes minutes for everyone's top ten.
"""

from typing import Any

import numpy as np
import surprise

from ratefive_models.biases import item_means
from ratefive_models.data import Floats, Ratings, Rows, TrainingData
from ratefive_models.errors import UnfitDataError
from ratefive_models.lab.methods.baselines import biases_by_surprise, trainset_of
from ratefive_models.lab.methods.interface import Fitted, Guess
from ratefive_models.topk import best

NEIGHBOURS = 40
# Surprise holds up to five films × films tables of doubles: 1 GB at this size.
MOST_FILMS = 5_000


def user_knn(data: TrainingData, *, neighbours: int = NEIGHBOURS) -> Fitted:
    """People are alike by their mean squared difference, and expected to give their own mean."""
    ratings = data.ratings
    similarity = _similarity(surprise.KNNBasic, trainset_of(ratings), name="msd", user_based=True)
    people, lengths = ratings.people(), ratings.lengths()
    means = np.bincount(people, ratings.stars, ratings.person_count) / lengths.clip(1)
    means[lengths == 0] = ratings.stars.mean()
    residuals = ratings.matrix()
    residuals.data -= means[people].astype(np.float32)
    by_film = residuals.tocsc()

    def stars(person: int, films: Rows) -> Floats:
        nearest = np.argsort(-similarity[person], kind="stable")
        # Turning rows into columns keeps their order, so each film's nearest raters come first.
        raters = by_film[:, films].tocsr()[nearest].tocsc()
        film_of = np.repeat(np.arange(len(films)), np.diff(raters.indptr))
        near = np.arange(raters.nnz) - raters.indptr[film_of] < neighbours
        film_of, weights = film_of[near], similarity[person, nearest[raters.indices[near]]]
        total, weight = (
            np.bincount(film_of, each, len(films))
            for each in (weights * raters.data[near], weights)
        )
        return np.asarray(means[person] + _ratio(total, weight), np.float32)

    return Fitted(stars)


def item_knn(data: TrainingData, *, neighbours: int = NEIGHBOURS) -> Fitted:
    """Films are alike by their mean squared difference, and expected to get their own mean."""
    compared = _most_rated(data.ratings)
    trainset = trainset_of(data.ratings.of_films(compared))
    similarity = _similarity(surprise.KNNBasic, trainset, name="msd", user_based=False)
    means = item_means(data.ratings)
    return _by_films(data.ratings, compared, similarity, lambda _, films: means[films], neighbours)


def knn_baseline(
    data: TrainingData, *, neighbours: int = NEIGHBOURS, shrinkage: int = 100
) -> Fitted:
    """Koren (2010): films are alike by the shrunk correlation of their residuals."""
    compared = _most_rated(data.ratings)
    similarity = _similarity(
        surprise.KNNBaseline,
        trainset_of(data.ratings.of_films(compared)),
        name="pearson_baseline",
        user_based=False,
        shrinkage=shrinkage,
    )
    expected = biases_by_surprise(data.ratings).stars
    return _by_films(data.ratings, compared, similarity, expected, neighbours)


def _similarity(algorithm: type[Any], trainset: surprise.Trainset, **options: object) -> Floats:
    try:
        fitted = algorithm(sim_options=options, verbose=False).fit(trainset)
    except ZeroDivisionError:  # in Surprise's correlation, when all residuals are zero
        raise UnfitDataError("The stars vary too little to be correlated.") from None
    similarity: Floats = fitted.sim.astype(np.float32).clip(0)
    return similarity


def _most_rated(ratings: Ratings) -> Rows:
    audience = ratings.audience()
    return np.sort(best(audience, np.flatnonzero(audience).astype(np.int32), MOST_FILMS))


def _by_films(
    ratings: Ratings,
    compared: Rows,
    similarity: Floats,
    expected: Guess,
    neighbours: int,
) -> Fitted:
    """`similarity` is between the `compared` films. Other films get the `expected` stars."""
    of_compared = ratings.of_films(compared)
    place_of = np.full(ratings.film_count, -1)
    place_of[compared] = np.arange(len(compared))

    def stars(person: int, films: Rows) -> Floats:
        own, places = of_compared.history(person), place_of[films]
        weights = similarity[own.films].T[places[places >= 0]]
        residuals = np.broadcast_to(
            own.stars - expected(person, compared[own.films]), weights.shape
        )
        if len(own.films) > neighbours:
            nearest = np.argpartition(weights, -neighbours)[:, -neighbours:]
            weights, residuals = (np.take_along_axis(x, nearest, 1) for x in (weights, residuals))
        guesses = expected(person, films).astype(np.float32)
        guesses[places >= 0] += _ratio((weights * residuals).sum(axis=1), weights.sum(axis=1))
        return guesses

    rated = np.count_nonzero(ratings.audience())
    note = (
        f"To fit in memory, it finds neighbours for the {len(compared):,} most rated of {rated:,}."
    )
    return Fitted(stars, note=note if rated > len(compared) else "")


def _ratio(totals: Any, weights: Any) -> Any:
    return np.divide(totals, weights, out=np.zeros(len(totals)), where=weights > 0)
