"""Fits the star model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ratefive_models.data import HIGHEST_STARS, Description, OnProgress, Ratings
from ratefive_models.errors import DivergedError
from ratefive_models.svdpp.kernel import Parameters, Step, Steps, Traits, descend
from ratefive_models.svdpp.model import StarModel
from ratefive_models.svdpp.traits import trait_matrix

INITIAL_DEVIATION = 0.02
TRAIT_RATE = 0.2
RATINGS_BETWEEN_REPORTS = 1_000_000


@dataclass(frozen=True)
class SvdppSettings:
    factors: int = 64
    epochs: int = 40
    learning_rate: float = 0.007
    regularisation: float = 0.06
    seed: int = 0


def fit_stars(
    ratings: Ratings,
    films: Sequence[Description],
    settings: SvdppSettings,
    on_progress: OnProgress,
) -> StarModel:
    random = np.random.default_rng(settings.seed)
    matrix = trait_matrix(films, np.bincount(ratings.films, minlength=ratings.film_count))
    traits = Traits(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32))
    mean = float(ratings.stars.mean(dtype=np.float64))
    k = settings.factors
    p = Parameters(
        np.zeros(ratings.person_count, np.float32),
        INITIAL_DEVIATION * random.standard_normal((ratings.person_count, k), np.float32),
        np.zeros(ratings.film_count, np.float32),
        INITIAL_DEVIATION * random.standard_normal((ratings.film_count, k), np.float32),
        np.zeros((ratings.film_count, k), np.float32),
        np.zeros(matrix.shape[1], np.float32),
        np.zeros((matrix.shape[1], k), np.float32),
    )
    step = Step.of(settings.learning_rate, settings.regularisation)
    trait_step = Step.of(settings.learning_rate * TRAIT_RATE, settings.regularisation)
    steps = Steps(step, step, step, step, step, trait_step)
    for epoch in range(settings.epochs):
        people = random.permutation(ratings.person_count).astype(np.int32)
        error = descend(p, ratings, people, mean=mean, traits=traits, steps=steps)
        if not error < len(ratings.stars) * HIGHEST_STARS**2:
            raise DivergedError("Training diverged. Try a lower learning rate.")
        on_progress((epoch + 1) / settings.epochs)
    ones = np.ones((ratings.film_count, 1), np.float32)
    return StarModel(
        mean + p.film_biases + matrix @ p.trait_biases,
        np.hstack([ones, p.film_vectors + matrix @ p.trait_vectors]),
        np.hstack([0 * ones, p.implicit]),
        3.0,
        0.06,
    )
