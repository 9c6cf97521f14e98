"""Descent on several cores, with the same result for the same seed and number of threads.

In each round, every thread takes its own people and its own copy of the film side, so no two
write to one row. The copies' changes are then merged. For a rare film they add up, as they would
have one after the other. For a common film each copy has gone most of the way alone, and their
sum would overshoot, so it tends to their mean.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ratefive_models.data import Floats, Ratings, Rows
from ratefive_models.features.svdpp.kernel import Parameters, Step, Steps, Traits, compiled, descend
from ratefive_models.features.svdpp.prefetch import on_a_line

# How much of a row's distance from its best value one step at a rate of 1 covers. It is exact for
# a bias. For a vector, too high learns slowly, and too low overshoots: the more threads, the worse.
BIAS_PULL, VECTOR_PULL_PER_THREAD = 1.0, 0.075

# Spare rows between the copies. Cores that write to neighbouring cache lines slow each other down.
GAP = 1024

FILM_SIDE = ("film_biases", "film_vectors", "implicit", "trait_biases", "trait_vectors")

# Takes one step for each rating of these people, and returns the summed squared error.
Round = Callable[[Rows, Steps], float]


@contextmanager
def parallel_descent(
    parameters: Parameters, ratings: Ratings, *, mean: float, traits: Traits, threads: int
) -> Iterator[Round]:
    def descend_on(own: Parameters, people: Rows, steps: Steps) -> float:
        return descend(own, ratings, people, mean=mean, traits=traits, steps=steps)

    if threads == 1:
        yield partial(descend_on, parameters)
        return

    stacks = {name: _stacked(getattr(parameters, name), threads) for name in FILM_SIDE}
    copies = [
        parameters._replace(**{name: stack[thread, :-GAP] for name, stack in stacks.items()})
        for thread in range(threads)
    ]
    lengths = ratings.lengths()
    visits = _Visits.of(ratings, traits, len(parameters.trait_biases))

    def merge(thread: int, progress: dict[str, Floats]) -> None:
        for name, stack in stacks.items():
            rows = len(progress[name])
            merged = getattr(parameters, name).reshape(
                rows, 1 if stack.ndim == 2 else stack.shape[2]
            )
            first, end = rows * thread // threads, rows * (thread + 1) // threads
            _merge(merged, stack.reshape(threads, rows + GAP, -1), progress[name], first, end)

    def together(people: Rows, steps: Steps) -> float:
        work = np.cumsum(lengths[people])
        total = int(lengths[people].sum())
        shares = np.split(people, np.searchsorted(work, total * np.arange(1, threads) / threads))
        errors = list(pool.map(partial(descend_on, steps=steps), copies, shares))
        progress = visits.progress(steps, total / len(ratings.stars), threads)
        list(pool.map(partial(merge, progress=progress), range(threads)))
        return sum(errors)

    with ThreadPoolExecutor(threads) as pool:
        yield together


@dataclass(frozen=True)
class _Visits:
    """How often a whole epoch steps each row of the film side."""

    films: Floats  # (films,)
    implicit: Floats  # (films,) its row decays at every rating of everyone who rated the film
    traits: Floats  # (traits,)

    @classmethod
    def of(cls, ratings: Ratings, traits: Traits, trait_count: int) -> "_Visits":
        films, implicit = _count_visits(ratings.starts, ratings.films, ratings.film_count)
        held = np.repeat(films, np.diff(traits.starts))
        return cls(films, implicit, np.bincount(traits.rows, held, trait_count).astype(np.float32))

    def progress(self, steps: Steps, share_of_epoch: float, threads: int) -> dict[str, Floats]:
        """For each row, −log of the share of its way to its best value that one thread leaves."""

        def pulled(step: Step, pull: float, visits: Floats, decays: Floats) -> Floats:
            whole = step.rate * pull * visits + (1 - step.keep) * decays
            return np.asarray(share_of_epoch / threads * whole, np.float32)

        pull = VECTOR_PULL_PER_THREAD * threads
        return {
            "film_biases": pulled(steps.film_bias, BIAS_PULL, self.films, self.films),
            "film_vectors": pulled(steps.film_vector, pull, self.films, self.films),
            "implicit": pulled(steps.implicit, pull, self.films, self.implicit),
            "trait_biases": pulled(steps.trait, BIAS_PULL, self.traits, self.traits),
            "trait_vectors": pulled(steps.trait, pull, self.traits, self.traits),
        }


def _stacked(values: Floats, copies: int) -> Floats:
    padded = np.concatenate((values, np.zeros((GAP, *values.shape[1:]), np.float32)))
    return on_a_line(np.broadcast_to(padded, (copies, *padded.shape)))


@compiled
def _count_visits(starts: NDArray[np.int64], films: Rows, film_count: int) -> tuple[Floats, Floats]:
    counts, lengths = np.zeros(film_count, np.float32), np.zeros(film_count, np.float32)
    for person in range(len(starts) - 1):
        for rating in range(starts[person], starts[person + 1]):
            counts[films[rating]] += 1
            lengths[films[rating]] += starts[person + 1] - starts[person]
    return counts, lengths


@compiled
def _merge(merged: Floats, copies: Floats, progress: Floats, first: int, end: int) -> None:
    """Adds a weighted sum of the copies' changes to each row, and hands the result to every copy.

    If one thread takes a row half way to its best value, two in turn would take it 3/4 of the way,
    and not all of it. So the sum of their changes gets the weight 3/4.
    """
    threads, _, width = copies.shape
    change = np.empty(width, np.float32)
    for row in range(first, end):
        left, weight = np.exp(-progress[row]), np.float32(0)
        change[:] = 0
        for thread in range(threads):
            weight = weight * left + np.float32(1 / threads)
            for k in range(width):
                change[k] += copies[thread, row, k] - merged[row, k]
        for k in range(width):
            merged[row, k] += weight * change[k]
        for thread in range(threads):
            for k in range(width):
                copies[thread, row, k] = merged[row, k]
