"""Fits the signals behind the picks."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

from ratefive_models.data import LOVED_STARS, Ratings
from ratefive_models.picks.kindred import Kindred

PANEL_RATINGS = 2_000_000


def fit_kindred(ratings: Ratings) -> Kindred:
    shape = (ratings.person_count, ratings.film_count)
    lengths = np.diff(ratings.starts)
    people = np.random.default_rng(0).permutation(np.flatnonzero(lengths))
    people = people[np.cumsum(lengths[people]) <= PANEL_RATINGS]
    stars = csr_array((ratings.stars, ratings.films, ratings.starts.astype(np.int32)), shape)[
        people
    ]
    sizes = lengths[people].astype(np.float32)
    watched = (stars > 0).astype(np.float32)
    left, strengths, right = randomized_svd(
        watched.multiply(sizes[:, None] ** -0.5).tocsr(), min(40, *stars.shape), random_state=0
    )
    audience = watched.sum(axis=0) + 1
    return Kindred(
        stars.T.tocsr(),
        (stars >= LOVED_STARS).astype(np.float32).T.tocsr(),
        sizes,
        left * strengths * sizes[:, None] ** -0.5,
        np.ascontiguousarray(right.T),
        audience / audience.sum(),
    )
