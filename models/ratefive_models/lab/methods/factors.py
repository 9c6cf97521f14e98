"""Factorisation: stars = the person's bias + the film's bias + their vector · its vector."""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import surprise
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

from ratefive_models import surprise_compat
from ratefive_models.biases import Biases, fit_biases
from ratefive_models.data import TrainingData
from ratefive_models.lab.methods.baselines import trainset_of
from ratefive_models.lab.methods.interface import Fitted


def mean_filled_svd(data: TrainingData, *, factors: int = 12) -> Fitted:
    """Sarwar et al. (2000): every gap is filled with the film's and the person's mean.

    Those means are taken off first, so the filled matrix is never built: its gaps are zeros.
    """
    biases = fit_biases(data.ratings)
    residuals = biases.residuals(data.ratings).matrix()
    people, strengths, films = randomized_svd(residuals, factors, random_state=0)
    return _factorised(biases, people * strengths, films.T)


def _by_descent(
    algorithm: type[Any],
    data: TrainingData,
    *,
    factors: int,
    learning_rate: float,
    epochs: int = 20,
    regularisation: float = 0.02,
) -> Fitted:
    model = algorithm(
        n_factors=factors,
        n_epochs=epochs,
        lr_all=learning_rate,
        reg_all=regularisation,
        random_state=0,
    ).fit(trainset_of(data.ratings))
    tastes = model.tastes if algorithm is surprise_compat.SVDpp else model.pu
    # A row without ratings still holds the noise that it started as.
    people = tastes * (data.ratings.lengths() > 0)[:, None]
    films = model.qi * (data.ratings.audience() > 0)[:, None]
    return _factorised(Biases(model.trainset.global_mean + model.bi, model.bu), people, films)


# The defaults are Surprise's. Funk (2006): gradient descent on the known ratings alone.
funk_svd = partial(_by_descent, surprise.SVD, factors=100, learning_rate=0.005)
# Koren (2008): which films someone rated adds to their vector.
svdpp = partial(_by_descent, surprise_compat.SVDpp, factors=20, learning_rate=0.007)


def als(data: TrainingData, *, factors: int = 20, epochs: int = 8, penalty: float = 15) -> Fitted:
    """Zhou et al. (2008): each side in turn is a ridge regression on the other."""
    biases = fit_biases(data.ratings)
    by_person = biases.residuals(data.ratings).matrix()
    by_film = by_person.T.tocsr()
    films = np.random.default_rng(0).normal(0, 0.1, (data.ratings.film_count, factors))
    for _ in range(epochs):
        people = _ridge_for_each_row(by_person, films, penalty)
        films = _ridge_for_each_row(by_film, people, penalty)
    return _factorised(biases, people, films)


def _ridge_for_each_row(residuals: csr_array, others: Any, penalty: float) -> Any:
    ridge = penalty * np.eye(others.shape[1])
    solved = np.zeros((residuals.shape[0], others.shape[1]))
    for row, (start, end) in enumerate(pairwise(residuals.indptr)):
        rated = others[residuals.indices[start:end]]
        solved[row] = np.linalg.solve(rated.T @ rated + ridge, residuals.data[start:end] @ rated)
    return solved


def _factorised(biases: Biases, people: Any, films: Any) -> Fitted:
    return Fitted(lambda person, some: biases.stars(person, some) + films[some] @ people[person])
