"""Textbook SVD++ on our kernel, from arrays: no film traits and no fold-in, as its peers have."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from ratefive_models.data import Floats, Ratings
from ratefive_models.features.svdpp.kernel import Parameters, Step, Steps, Traits
from ratefive_models.features.svdpp.parallel import parallel_descent
from ratefive_models.features.svdpp.prefetch import in_whole_lines
from ratefive_models.features.svdpp.training import SvdppSettings

Predictor = Callable[[Ratings], Floats]


def fit_plain(
    known: Ratings, settings: SvdppSettings, deviation: float = 0.1, slowing: float = 0
) -> Predictor:
    """By default it starts, steps and orders the ratings as Surprise does."""
    random = np.random.default_rng(settings.seed)

    def drawn(rows: int) -> Floats:
        return in_whole_lines(deviation * random.standard_normal((rows, settings.factors), "f"))

    people, films = known.person_count, known.film_count
    learned = Parameters(
        *(np.zeros(people, "f"), drawn(people)),
        *(np.zeros(films, "f"), drawn(films), drawn(films)),
        *(np.zeros(0, "f"), drawn(0)),
    )
    mean = float(known.stars.mean())
    no_traits = Traits(np.zeros(films + 1, np.int64), np.empty(0, np.int32))
    with parallel_descent(
        learned, known, mean=mean, traits=no_traits, threads=settings.threads
    ) as descend:
        for epoch in range(settings.epochs):
            rate = settings.learning_rate * (1 - slowing * epoch / settings.epochs)
            steps = Steps(*[Step.of(rate, settings.regularisation)] * len(Steps._fields))
            descend(np.arange(people, dtype=np.int32), steps)

    def predict(asked: Ratings) -> Floats:
        lengths = np.diff(known.starts)
        shares = np.repeat(lengths.clip(1) ** -0.5, lengths)
        rated = csr_array((shares, known.films, known.starts), shape=(people, films))
        tastes, who = learned.person_vectors + rated @ learned.implicit, asked.people()
        liking = np.einsum("rk,rk->r", tastes[who], learned.film_vectors[asked.films])
        return mean + learned.person_biases[who] + learned.film_biases[asked.films] + liking

    return predict


def rmse_of(stars: Floats, asked: Ratings) -> float:
    return float(np.sqrt(np.mean((np.clip(stars, 1, 5) - asked.stars) ** 2)))
