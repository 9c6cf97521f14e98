"""The baselines to beat, and our ratings in Surprise's form."""

from collections import defaultdict

import numpy as np
import surprise

from ratefive_models.biases import Biases
from ratefive_models.data import HIGHEST_STARS, LIKED_STARS, LOWEST_STARS, Ratings, TrainingData
from ratefive_models.lab.methods.interface import Fitted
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


def trainset_of(ratings: Ratings) -> surprise.Trainset:
    """Surprise's ids, raw and inner, are our row numbers, so its arrays line up with ours."""
    by_person, by_film = defaultdict(list), defaultdict(list)
    columns = ratings.people(), ratings.films, ratings.stars
    for person, film, stars in zip(*(column.tolist() for column in columns), strict=True):
        by_person[person].append((film, stars))
        by_film[film].append((person, stars))
    return surprise.Trainset(
        by_person,
        by_film,
        ratings.person_count,
        ratings.film_count,
        len(ratings.stars),
        (LOWEST_STARS, HIGHEST_STARS),
        {person: person for person in by_person},
        {film: film for film in by_film},
    )
