"""Trains the product's own recommender, with its default settings."""

import numpy as np

from benchmarks.data import DataSet
from ratefive_models.data import Ratings, TrainingData
from ratefive_models.recommender import Recommender
from ratefive_models.training import TrainingSettings, train


def trained(data_set: DataSet, ratings: Ratings) -> Recommender:
    no_visitors = Ratings.from_triples([], [], [], person_count=0, film_count=ratings.film_count)
    keys = np.arange(ratings.person_count), np.arange(ratings.film_count)
    training_data = TrainingData(ratings, no_visitors, data_set.films, *keys, data_set.groups)
    return train(training_data, TrainingSettings(), lambda stage, done: None).recommender
