"""Fits the star model with Spark: biases here, and factors for what they leave on the cluster."""

from collections.abc import Sequence

import numpy as np

from ratefive_models.als.cluster import Cluster
from ratefive_models.als.factors import AlsSettings, fit_factors
from ratefive_models.data import Description, Floats, OnProgress, Ratings
from ratefive_models.svdpp.model import StarModel
from ratefive_models.svdpp.traits import given_columns, trait_matrix

# Imaginary average ratings that steady each bias, and the turns in which the two sides settle.
FILM_PRIOR, PERSON_PRIOR, BIAS_TURNS = 5, 5, 3
# ALS holds a film back less the fewer ratings it has, so with this many its vector counts half.
TRUSTED_AUDIENCE = 10
# The fold-in's ridge penalties. Higher trusts the crowd more, and the person's own ratings less.
FACTOR_PENALTY, COLUMN_PENALTY, GENEROSITY_PENALTY = 3.0, 10.0, 2.5
PENALTY_PER_RATING = 0.07


def fit_stars(
    cluster: Cluster,
    settings: AlsSettings,
    ratings: Ratings,
    public_people: int,
    films: Sequence[Description],
    on_progress: OnProgress,
) -> StarModel:
    """Only the first `public_people` reach the cluster. The others count in the baselines."""
    baselines, generosities = _biases(ratings)
    end = ratings.starts[public_people]
    starts, rated = ratings.starts[: public_people + 1], ratings.films[:end]
    surprises = ratings.stars[:end] - baselines[rated]
    surprises -= np.repeat(generosities[:public_people], np.diff(starts))
    corrected = Ratings(starts, rated, surprises, ratings.film_count)
    factors = fit_factors(cluster, corrected, settings, on_progress)

    audience = np.bincount(rated, minlength=ratings.film_count)
    factors *= (audience / (audience + TRUSTED_AUDIENCE))[:, None]
    columns = given_columns(ratings, films, trait_matrix(films, audience), audience)
    tastes = [FACTOR_PENALTY] * settings.factors + [COLUMN_PENALTY] * columns.shape[1]
    return StarModel(
        baselines=baselines,
        vectors=np.column_stack((factors, columns, np.ones(len(films), np.float32))),
        implicit=np.zeros_like(factors),  # ALS learns nothing from the choice of what to rate
        penalties=np.array([*tastes, GENEROSITY_PENALTY], np.float32),
        penalties_per_rating=np.array([PENALTY_PER_RATING] * len(tastes) + [0], np.float32),
    )


def _biases(ratings: Ratings) -> tuple[Floats, Floats]:
    """Each film's stars from an average person, and what each person adds to them."""
    people, films, stars = ratings.people(), ratings.films, ratings.stars
    mean = float(stars.mean(dtype=np.float64))
    film_weights = np.bincount(films, minlength=ratings.film_count) + FILM_PRIOR
    person_weights = np.diff(ratings.starts) + PERSON_PRIOR
    generosities = np.zeros(ratings.person_count, np.float32)
    for _ in range(BIAS_TURNS):
        totals = np.bincount(films, stars - generosities[people], ratings.film_count)
        baselines = ((totals + FILM_PRIOR * mean) / film_weights).astype(np.float32)
        totals = np.bincount(people, stars - baselines[films], ratings.person_count)
        generosities = (totals / person_weights).astype(np.float32)
    return baselines, generosities
