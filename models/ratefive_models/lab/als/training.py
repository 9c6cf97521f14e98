"""Fits the star model with Spark: biases here, and factors for the residuals on the cluster."""

from collections.abc import Sequence

import numpy as np

from ratefive_models.biases import fit_biases
from ratefive_models.data import Description, OnProgress, Ratings
from ratefive_models.features.svdpp.model import StarModel
from ratefive_models.features.svdpp.traits import given_columns, trait_matrix
from ratefive_models.lab.als.cluster import Cluster
from ratefive_models.lab.als.factors import AlsSettings, fit_factors

# ALS overfits films with few ratings, so their vectors are shrunk: by half at this many ratings.
TRUSTED_AUDIENCE = 10
# The fold-in's ridge penalties. Higher trusts the crowd more, and the person's own ratings less.
FACTOR_PENALTY, COLUMN_PENALTY, USER_BIAS_PENALTY = 3.0, 10.0, 2.5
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
    biases, public = fit_biases(ratings), ratings.first(public_people)
    factors = fit_factors(cluster, biases.residuals(public), settings, on_progress)

    audience = public.audience()
    factors *= (audience / (audience + TRUSTED_AUDIENCE))[:, None]
    columns = given_columns(ratings, films, trait_matrix(films, audience), audience)
    tastes = [FACTOR_PENALTY] * settings.factors + [COLUMN_PENALTY] * columns.shape[1]
    return StarModel(
        baselines=biases.baselines,
        vectors=np.column_stack((factors, columns, np.ones(len(films), np.float32))),
        implicit=np.zeros_like(factors),  # ALS learns nothing from the choice of what to rate
        penalties=np.array([*tastes, USER_BIAS_PENALTY], np.float32),
        penalties_per_rating=np.array([PENALTY_PER_RATING] * len(tastes) + [0], np.float32),
    )
