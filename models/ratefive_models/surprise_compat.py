"""Our fast SVD++ as a Surprise algorithm, for `cross_validate`, `GridSearchCV` and the rest."""

from itertools import chain
from typing import Any, Self

import numpy as np
import surprise
from surprise.utils import get_rng

from ratefive_models.data import Floats, Ratings
from ratefive_models.features.svdpp.kernel import Parameters, Step, Steps, Traits, descend
from ratefive_models.features.svdpp.prefetch import in_whole_lines


class SVDpp(surprise.SVDpp):  # type: ignore[misc]  # Surprise has no type annotations
    """`surprise.SVDpp`, with the same arguments and attributes, at a cost linear in the ratings.

    The same `random_state` gives the same model, up to float32 rounding. `cache_ratings` changes
    nothing here, as there is nothing left to cache. `tastes` is `pu` with the implicit sums added.
    """

    def fit(self, trainset: surprise.Trainset) -> Self:
        surprise.AlgoBase.fit(self, trainset)
        ratings = _ratings(trainset)
        self._mean = float(ratings.stars.mean(dtype=np.float64))
        parameters = self._initial_parameters(ratings)
        people = np.arange(ratings.person_count, dtype=np.int32)
        no_traits = Traits(np.zeros(ratings.film_count + 1, np.int64), np.empty(0, np.int32))
        steps = self._steps()
        for epoch in range(self.n_epochs):
            if self.verbose:
                print(f" processing epoch {epoch}")
            descend(parameters, ratings, people, mean=self._mean, traits=no_traits, steps=steps)
        self.bu, self.bi = parameters.person_biases, parameters.film_biases
        self.pu = parameters.person_vectors[:, : self.n_factors]
        self.qi = parameters.film_vectors[:, : self.n_factors]
        self.yj = parameters.implicit[:, : self.n_factors]
        self.tastes = self.pu + _implicit_sums(ratings, self.yj)
        return self

    def estimate(self, u: Any, i: Any) -> float:
        """Surprise passes a row number, or a string for a person or film that it doesn't know."""
        knows_person, knows_film = self.trainset.knows_user(u), self.trainset.knows_item(i)
        stars = self._mean
        if knows_person:
            stars += float(self.bu[u])
        if knows_film:
            stars += float(self.bi[i])
        if knows_person and knows_film:
            stars += float(self.qi[i] @ self.tastes[u])
        return stars

    def _initial_parameters(self, ratings: Ratings) -> Parameters:
        random = get_rng(self.random_state)

        def drawn(rows: int) -> Floats:
            shape = (rows, self.n_factors)
            return in_whole_lines(random.normal(self.init_mean, self.init_std_dev, shape))

        # The draws come in Surprise's order, so that a seed means the same in both.
        return Parameters(
            person_biases=np.zeros(ratings.person_count, np.float32),
            person_vectors=drawn(ratings.person_count),
            film_biases=np.zeros(ratings.film_count, np.float32),
            film_vectors=drawn(ratings.film_count),
            implicit=drawn(ratings.film_count),
            trait_biases=np.empty(0, np.float32),
            trait_vectors=np.empty((0, self.n_factors), np.float32),
        )

    def _steps(self) -> Steps:
        return Steps(
            person_bias=Step.of(self.lr_bu, self.reg_bu),
            person_vector=Step.of(self.lr_pu, self.reg_pu),
            film_bias=Step.of(self.lr_bi, self.reg_bi),
            film_vector=Step.of(self.lr_qi, self.reg_qi),
            implicit=Step.of(self.lr_yj, self.reg_yj),
            trait=Step.of(0, 0),
        )


def _ratings(trainset: surprise.Trainset) -> Ratings:
    histories = [trainset.ur[person] for person in trainset.all_users()]
    flat = chain.from_iterable(chain.from_iterable(histories))
    films, stars = np.fromiter(flat, np.float64).reshape(-1, 2).T
    starts = np.cumsum([0, *map(len, histories)])
    return Ratings(starts, films.astype(np.int32), stars.astype(np.float32), trainset.n_items)


def _implicit_sums(ratings: Ratings, implicit: Floats) -> Floats:
    """Σ implicit[j] / √n for each person, shape (people, factors)."""
    counts = ratings.lengths()
    shares = (np.repeat(counts, counts) ** -0.5).astype(np.float32)
    sums: Floats = ratings.with_stars(shares).matrix() @ implicit
    return sums
