"""The scores to beat."""

import numpy as np
import surprise

from ratefive_models.biases import Biases
from ratefive_models.data import LIKED_STARS, Ratings, TrainingData
from ratefive_models.lab.methods.interface import Fitted
from ratefive_models.lab.methods.trainsets import trainset_of
from ratefive_models.topk import best, films_left


def mean(data: TrainingData) -> Fitted:
    ratings = data.ratings
    stars, likes = ratings.stars.mean(), ratings.only(ratings.stars >= LIKED_STARS).audience()
    return Fitted(
        lambda _person, films: np.full(len(films), stars, np.float32),
        choose=lambda _person, count, allowed: best(likes, films_left(allowed), count),
        note="It predicts the same stars for every title, so its top ten are the most liked.",
    )


def biases(data: TrainingData) -> Fitted:
    """stars = mean + the person's bias + the film's bias"""
    return Fitted(biases_by_surprise(data.ratings).stars)


def biases_by_surprise(ratings: Ratings) -> Biases:
    model = surprise.BaselineOnly(verbose=False).fit(trainset_of(ratings))
    return Biases(model.trainset.global_mean + model.bi, model.bu)
