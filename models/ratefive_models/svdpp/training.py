"""Fits the star model: descends on people and films together, then keeps the film side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ratefive_models.data import HIGHEST_STARS, Description, Floats, OnProgress, Ratings
from ratefive_models.errors import DivergedError
from ratefive_models.svdpp.kernel import Parameters, Step, Steps, Traits, descend
from ratefive_models.svdpp.model import StarModel
from ratefive_models.svdpp.traits import given_columns, trait_matrix

# Larger lets factors form sooner, and leaves more noise in films with few ratings.
INITIAL_DEVIATION = 0.02
# The share of the learning rate that is gone by the end: large steps explore, small ones settle.
SLOWING = 0.9
# Shares of the learning rate. Below 1, a film with few ratings stays closer to its traits.
FILM_BIAS_RATE = 0.5
# A trait takes a step for each rating of each of its films, and would jitter at the full rate.
TRAIT_RATE = 0.2

# The fold-in's ridge penalties. Higher trusts the crowd more, and the person's own ratings less.
TASTE_PENALTY = 7.0
TASTE_PENALTY_PER_RATING = 0.07
GENEROSITY_PENALTY = 2.5

# Progress, and with it a chance to cancel, comes at least about this often.
RATINGS_BETWEEN_REPORTS = 1_000_000


@dataclass(frozen=True)
class SvdppSettings:
    factors: int = 64
    epochs: int = 35
    learning_rate: float = 0.007
    regularisation: float = 0.03
    seed: int = 0


def fit_stars(
    ratings: Ratings,
    films: Sequence[Description],
    settings: SvdppSettings,
    on_progress: OnProgress,
) -> StarModel:
    """Needs at least one rating. Raises `DivergedError` if the settings make training run away."""
    mean = float(ratings.stars.mean(dtype=np.float64))
    audience = np.bincount(ratings.films, minlength=ratings.film_count)
    traits = trait_matrix(films, audience)
    learned = _learn(ratings, mean, traits, settings, on_progress)
    # An unrated film's own vector is still the noise that it started as.
    learned.film_vectors[audience == 0] = 0
    vectors = np.column_stack(
        (
            learned.film_vectors + traits @ learned.trait_vectors,
            given_columns(ratings, films, traits, audience),
            np.ones(len(films), np.float32),  # carries the person's bias: their generosity
        )
    )
    tastes = vectors.shape[1] - 1
    return StarModel(
        baselines=mean + learned.film_biases + traits @ learned.trait_biases,
        vectors=vectors,
        implicit=learned.implicit,
        penalties=np.array([TASTE_PENALTY] * tastes + [GENEROSITY_PENALTY], np.float32),
        penalties_per_rating=np.array([TASTE_PENALTY_PER_RATING] * tastes + [0], np.float32),
    )


def _learn(
    ratings: Ratings,
    mean: float,
    trait_table: csr_array[np.float32],
    settings: SvdppSettings,
    on_progress: OnProgress,
) -> Parameters:
    random = np.random.default_rng(settings.seed)
    parameters = _initial_parameters(ratings, trait_table.shape[1], settings.factors, random)
    traits = Traits(trait_table.indptr.astype(np.int64), trait_table.indices.astype(np.int32))
    batches = 1 + len(ratings.stars) // RATINGS_BETWEEN_REPORTS
    for epoch in range(settings.epochs):
        steps = _steps(settings, epoch)
        everyone = random.permutation(ratings.person_count).astype(np.int32)
        squared_error = 0.0
        for batch, people in enumerate(np.array_split(everyone, batches), start=1):
            squared_error += descend(
                parameters, ratings, people, mean=mean, traits=traits, steps=steps
            )
            on_progress((epoch + batch / batches) / settings.epochs)
        if not _is_sound(parameters, squared_error / len(ratings.stars)):
            raise DivergedError(
                f"Training diverged in epoch {epoch + 1}: its errors grew instead of shrinking. "
                "Try a lower learning rate."
            )
    return parameters


def _initial_parameters(
    ratings: Ratings, trait_count: int, factors: int, random: np.random.Generator
) -> Parameters:
    def drawn(rows: int) -> Floats:
        return INITIAL_DEVIATION * random.standard_normal((rows, factors), np.float32)

    return Parameters(
        person_biases=np.zeros(ratings.person_count, np.float32),
        person_vectors=drawn(ratings.person_count),
        film_biases=np.zeros(ratings.film_count, np.float32),
        film_vectors=drawn(ratings.film_count),
        implicit=np.zeros((ratings.film_count, factors), np.float32),
        trait_biases=np.zeros(trait_count, np.float32),
        trait_vectors=np.zeros((trait_count, factors), np.float32),
    )


def _steps(settings: SvdppSettings, epoch: int) -> Steps:
    rate = settings.learning_rate * (1 - SLOWING * epoch / settings.epochs)
    full = Step.of(rate, settings.regularisation)
    return Steps(
        person_bias=full,
        person_vector=full,
        film_bias=Step.of(rate * FILM_BIAS_RATE, settings.regularisation),
        film_vector=full,
        implicit=full,
        trait=Step.of(rate * TRAIT_RATE, settings.regularisation),
    )


def _is_sound(parameters: Parameters, mean_squared_error: float) -> bool:
    """No guess on the scale can miss by the whole scale, so such an error has run away."""
    return mean_squared_error < HIGHEST_STARS**2 and all(
        np.isfinite(values).all() for values in parameters
    )
