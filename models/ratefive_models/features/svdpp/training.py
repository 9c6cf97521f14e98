"""Fits the star model: descends on people and films together, then keeps the film side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from joblib import cpu_count
from scipy.sparse import csr_array

from ratefive_models.data import HIGHEST_STARS, Description, Floats, OnProgress, Ratings
from ratefive_models.errors import DivergedError
from ratefive_models.features.svdpp.kernel import Parameters, Step, Steps, Traits
from ratefive_models.features.svdpp.model import StarModel
from ratefive_models.features.svdpp.parallel import parallel_descent
from ratefive_models.features.svdpp.prefetch import on_a_line
from ratefive_models.features.svdpp.traits import given_columns, trait_matrix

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
USER_BIAS_PENALTY = 2.5

# For each thread, between merges and reports of progress. Fewer spends more time on merging.
RATINGS_IN_A_ROUND = 1_000_000
# Below this, a thread saves less than its merges cost. Each also holds a copy of the film side.
FEWEST_RATINGS_FOR_A_THREAD, MOST_THREADS = 200_000, 8


@dataclass(frozen=True)
class SvdppSettings:
    factors: int = 64
    epochs: int = 35
    learning_rate: float = 0.007
    regularisation: float = 0.03
    seed: int = 0
    threads: int = 0  # 0 takes as many cores as the data can keep busy


def fit_stars(
    ratings: Ratings,
    films: Sequence[Description],
    settings: SvdppSettings,
    on_progress: OnProgress,
) -> StarModel:
    """Needs at least one rating. Raises `DivergedError` if the settings make training run away."""
    mean = float(ratings.stars.mean(dtype=np.float64))
    audience = ratings.audience()
    traits = trait_matrix(films, audience)
    learned = _learn(ratings, mean, traits, settings, on_progress)
    # An unrated film's own vector is still the noise that it started as.
    learned.film_vectors[audience == 0] = 0
    vectors = np.column_stack(
        (
            learned.film_vectors + traits @ learned.trait_vectors,
            given_columns(ratings, films, traits, audience),
            np.ones(len(films), np.float32),  # carries the user bias
        )
    )
    tastes = vectors.shape[1] - 1
    return StarModel(
        baselines=mean + learned.film_biases + traits @ learned.trait_biases,
        vectors=vectors,
        implicit=learned.implicit,
        penalties=np.array([TASTE_PENALTY] * tastes + [USER_BIAS_PENALTY], np.float32),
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
    threads = settings.threads or _threads_for(ratings)
    # The more threads, the further their copies drift apart between merges.
    rounds = max(1 + len(ratings.stars) // (threads * RATINGS_IN_A_ROUND), 4 * (threads - 2))
    with parallel_descent(
        parameters, ratings, mean=mean, traits=traits, threads=threads
    ) as descend:
        for epoch in range(settings.epochs):
            steps = _steps(settings, epoch)
            everyone = random.permutation(ratings.person_count).astype(np.int32)
            squared_error = 0.0
            for done, people in enumerate(np.array_split(everyone, rounds), start=1):
                squared_error += descend(people, steps)
                on_progress((epoch + done / rounds) / settings.epochs)
            if not _is_sound(parameters, squared_error / len(ratings.stars)):
                raise DivergedError(
                    f"Training diverged in epoch {epoch + 1}: its errors grew instead of "
                    "shrinking. Try a lower learning rate."
                )
    return parameters


def _threads_for(ratings: Ratings) -> int:
    worthwhile = len(ratings.stars) // FEWEST_RATINGS_FOR_A_THREAD
    return max(min(cpu_count(), worthwhile, MOST_THREADS), 1)


def _initial_parameters(
    ratings: Ratings, trait_count: int, factors: int, random: np.random.Generator
) -> Parameters:
    def drawn(rows: int) -> Floats:
        return on_a_line(INITIAL_DEVIATION * random.standard_normal((rows, factors), np.float32))

    return Parameters(
        person_biases=np.zeros(ratings.person_count, np.float32),
        person_vectors=drawn(ratings.person_count),
        film_biases=np.zeros(ratings.film_count, np.float32),
        film_vectors=drawn(ratings.film_count),
        implicit=on_a_line(np.zeros((ratings.film_count, factors), np.float32)),
        trait_biases=np.zeros(trait_count, np.float32),
        trait_vectors=on_a_line(np.zeros((trait_count, factors), np.float32)),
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
