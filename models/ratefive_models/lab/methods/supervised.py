"""General learners on a table with a row for each rating: one for stars, and one for a like."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ratefive_models.biases import fit_biases
from ratefive_models.data import LIKED_STARS, Floats, Ratings, Rows, TrainingData
from ratefive_models.errors import UnfitDataError
from ratefive_models.lab.facts import FactTable
from ratefive_models.lab.methods.interface import Fitted

# A row's averages come from the other folds, or its own stars would leak into them.
FOLDS = 5
GENRE_PRIOR = 5  # damps a person's bias for a genre, in ratings
# Each leaf holds this share of the ratings, or more. Less follows noise.
LEAF_SHARE = 0.003
LAYERS, EPOCHS, RATINGS_IN_A_BATCH = (32, 16), 12, 256


def tree(data: TrainingData) -> Fitted:
    settings = {"min_samples_leaf": LEAF_SHARE, "random_state": 0}
    return _fit(data, DecisionTreeRegressor(**settings), DecisionTreeClassifier(**settings))


def mlp(data: TrainingData) -> Fitted:
    settings = {
        "hidden_layer_sizes": LAYERS,
        "max_iter": EPOCHS,
        "batch_size": min(RATINGS_IN_A_BATCH, len(data.ratings.stars)),
        "learning_rate_init": 0.003,
        "random_state": 0,
    }
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it stops early
        return _fit(data, MLPRegressor(**settings), MLPClassifier(**settings))


@dataclass(frozen=True)
class _Columns:
    """All are near zero and of about unit size, which a neural network needs."""

    of_people: Floats  # (people, 2) user bias, and how much they rate
    of_films: Floats  # (films, 2 + facts) item bias, popularity, and facts
    genre_biases: Floats  # (people, genres) stars above what the biases expect
    genre_shares: Floats  # (films, genres)

    @classmethod
    def of(cls, ratings: Ratings, facts: FactTable) -> Self:
        biases = fit_biases(ratings)
        residuals = biases.residuals(ratings).matrix()
        counts = ratings.ones() @ facts.genres
        item_bias, popularity = (
            biases.baselines - ratings.stars.mean(),
            np.log1p(ratings.audience()),
        )
        return cls(
            np.column_stack((biases.user_biases, np.log1p(ratings.lengths()) / 4 - 1)),
            np.column_stack(
                (item_bias, popularity / 4 - 1, facts.genres, facts.standard_numbers() / 2)
            ),
            residuals @ facts.genres / (counts + GENRE_PRIOR),
            facts.genres / facts.genres.sum(axis=1, keepdims=True).clip(1),
        )

    def rows(self, people: Rows, films: Rows) -> Floats:
        own, its = self.of_people[people], self.of_films[films]
        genre_bias = np.einsum("rg,rg->r", self.genre_biases[people], self.genre_shares[films])
        # A tree can't add, so it is given the sum.
        expected = own[:, 0] + its[:, 0] + genre_bias
        return np.column_stack((expected, genre_bias, own, its)).astype(np.float32)


def _fit(data: TrainingData, regressor: Any, classifier: Any) -> Fitted:
    ratings, facts = data.ratings, FactTable.of(data.films)
    is_liked = ratings.stars >= LIKED_STARS
    if is_liked.all() or not is_liked.any():
        raise UnfitDataError("It needs both likes and dislikes.")
    fold_of = np.random.default_rng(0).permutation(len(ratings.stars)) % FOLDS
    people, mean = ratings.people(), ratings.stars.mean()
    table = np.concatenate(
        [
            _Columns.of(ratings.only(~own), facts).rows(people[own], ratings.films[own])
            for own in (fold_of == fold for fold in range(FOLDS))
        ]
    )
    in_order = np.argsort(fold_of, kind="stable")
    regressor.fit(table, ratings.stars[in_order] - mean)
    classifier.fit(table, is_liked[in_order])
    columns = _Columns.of(ratings, facts)

    def rows(person: int, films: Rows) -> Floats:
        return columns.rows(np.full_like(films, person), films)

    return Fitted(
        lambda person, films: mean + regressor.predict(rows(person, films)),
        lambda person, films: classifier.predict_proba(rows(person, films))[:, 1],
    )
