"""Trains the product's own recommender, with its default settings."""

import numpy as np

from benchmarks.data import DataSet
from ratefive_models.data import Floats, Ratings, TrainingData
from ratefive_models.features.svdpp.model import StarModel
from ratefive_models.pipeline import Recommender
from ratefive_models.star_fits import TrainingSettings
from ratefive_models.training import train


def trained(data_set: DataSet, ratings: Ratings) -> Recommender:
    no_visitors = Ratings.from_triples([], [], [], person_count=0, film_count=ratings.film_count)
    keys = np.arange(ratings.person_count), np.arange(ratings.film_count)
    training_data = TrainingData(ratings, no_visitors, data_set.films, *keys, data_set.groups)
    return train(training_data, TrainingSettings(), lambda stage, done: None).recommender


def folded_in(model: StarModel, known: Ratings, asked: Ratings) -> Floats:
    """The stars that pages would show for the asked ratings."""
    tastes = (model.fold_in(known.history(person)) for person in range(known.person_count))
    return np.concatenate(
        [model.predict(own, asked.history(p).films) for p, own in enumerate(tastes)]
    )
