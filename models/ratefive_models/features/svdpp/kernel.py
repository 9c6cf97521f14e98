"""Stochastic gradient descent for SVD++ (Koren, 2008), at a cost linear in the ratings.

    stars = mean + person bias + film bias + film vector · (person vector + Σ implicit[j] / √n)

The sum runs over the n films j that the person rated. The textbook step updates all n of those
rows for each rating, so a person costs n². But they all decay alike and get the same gradient, so
we carry their sum through the person's ratings as one more vector, and hand its change back at the
end. The result is the same, up to rounding.

A film's bias and vector are its own plus those of its traits, such as its genres.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from ratefive_models.data import Floats, Ratings, Rows
from ratefive_models.features.svdpp.prefetch import LINE_FLOATS, prefetch

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Reordering sums lets the loops vectorise. Full fastmath would also assume away the infinities
# by which divergence shows.
FAST_MATH = {"reassoc", "contract"}
# How many ratings ahead a film's row is asked for: long enough for it to arrive.
LOOK_AHEAD = 4


class Parameters(NamedTuple):
    """All that descent learns. It changes these arrays in place."""

    person_biases: Floats  # (people,)
    person_vectors: Floats  # (people, factors)
    film_biases: Floats  # (films,)
    film_vectors: Floats  # (films, factors)
    implicit: Floats  # (films, factors)
    trait_biases: Floats  # (traits,)
    trait_vectors: Floats  # (traits, factors)


class Step(NamedTuple):
    """One update: value = keep × value + rate × gradient."""

    rate: np.float32
    keep: np.float32

    @classmethod
    def of(cls, learning_rate: float, regularisation: float) -> "Step":
        return cls(np.float32(learning_rate), np.float32(1 - learning_rate * regularisation))


class Steps(NamedTuple):
    person_bias: Step
    person_vector: Step
    film_bias: Step
    film_vector: Step
    implicit: Step
    trait: Step


class Traits(NamedTuple):
    """Which traits each film has."""

    starts: NDArray[np.int64]  # (films + 1,) where each film's traits begin
    rows: Rows


def descend(
    parameters: Parameters,
    ratings: Ratings,
    people: Rows,
    *,
    mean: float,
    traits: Traits,
    steps: Steps,
) -> float:
    """Take one step for each rating of these people, in order. Returns the summed squared error."""
    return _descend(
        parameters,
        ratings.starts,
        ratings.films,
        ratings.stars,
        people,
        np.float32(mean),
        traits,
        steps,
    )


def compiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    dispatcher = numba.njit(nogil=True, fastmath=FAST_MATH, error_model="numpy")(function)
    # On a read-only install numba has nowhere to keep its cache, and each process compiles anew.
    with suppress(RuntimeError):
        dispatcher.enable_caching()
    return cast("Callable[Arguments, Result]", dispatcher)


@compiled
def _descend(  # noqa: C901 (one body, as calls between compiled functions count array references)
    parameters: Parameters,
    starts: NDArray[np.int64],
    films: Rows,
    stars: Floats,
    people: Rows,
    mean: np.float32,
    traits: Traits,
    steps: Steps,
) -> float:
    person_biases, person_vectors, film_biases, film_vectors = parameters[:4]
    implicit, trait_biases, trait_vectors = parameters[4:]
    trait_starts, trait_rows = traits
    factors = film_vectors.shape[1]
    own = np.empty(factors, np.float32)
    carried = np.empty(factors, np.float32)
    carried_at_first = np.empty(factors, np.float32)
    borrowed = np.zeros(factors, np.float32)  # the sum of one film's trait vectors
    handed_back = np.empty(factors, np.float32)
    squared_error = 0.0

    for person in people:
        first, end = starts[person], starts[person + 1]
        if first == end:
            continue
        share = np.float32((end - first) ** -0.5)
        own_bias = person_biases[person]  # its cache line holds other threads' people too
        for k in range(factors):
            own[k] = person_vectors[person, k]
            carried[k] = 0
        for rating in range(first, end):
            film = np.uint32(films[rating])  # unsigned, so numba skips its negative-index check
            for k in range(0, factors, LINE_FLOATS):
                prefetch(implicit, films[min(rating + LOOK_AHEAD, end - 1)], k)
            for k in range(factors):
                carried[k] += share * implicit[film, k]
        for k in range(factors):
            carried_at_first[k] = carried[k]

        for rating in range(first, end):
            film = np.uint32(films[rating])
            for k in range(0, factors, LINE_FLOATS):
                prefetch(film_vectors, films[min(rating + LOOK_AHEAD, end - 1)], k)
            held = range(trait_starts[film], trait_starts[film + 1])
            estimate = mean + own_bias + film_biases[film]
            for place in held:
                trait = trait_rows[place]
                estimate += trait_biases[trait]
                for k in range(factors):
                    borrowed[k] += trait_vectors[trait, k]
            for k in range(factors):
                estimate += (film_vectors[film, k] + borrowed[k]) * (own[k] + carried[k])
            error = stars[rating] - estimate
            squared_error += error * error

            own_bias = _moved(own_bias, error, steps.person_bias)
            film_biases[film] = _moved(film_biases[film], error, steps.film_bias)
            for place in held:
                trait = trait_rows[place]
                trait_biases[trait] = _moved(trait_biases[trait], error, steps.trait)
                for k in range(factors):
                    to_film = error * (own[k] + carried[k])
                    trait_vectors[trait, k] = _moved(trait_vectors[trait, k], to_film, steps.trait)
            for k in range(factors):
                to_film = error * (own[k] + carried[k])
                to_person = error * (film_vectors[film, k] + borrowed[k])
                film_vectors[film, k] = _moved(film_vectors[film, k], to_film, steps.film_vector)
                own[k] = _moved(own[k], to_person, steps.person_vector)
                carried[k] = _moved(carried[k], to_person, steps.implicit)
                borrowed[k] = 0

        person_biases[person] = own_bias
        kept = np.float32(np.float64(steps.implicit.keep) ** (end - first))
        for k in range(factors):
            person_vectors[person, k] = own[k]
            handed_back[k] = share * (carried[k] - kept * carried_at_first[k])
        for rating in range(first, end):
            film = np.uint32(films[rating])
            for k in range(factors):
                implicit[film, k] = kept * implicit[film, k] + handed_back[k]
    return squared_error


@compiled
def _moved(value: np.float32, gradient: np.float32, step: Step) -> np.float32:
    return step.keep * value + step.rate * gradient
