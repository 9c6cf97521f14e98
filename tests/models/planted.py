"""Small data sets with a planted taste, so that the right picks are obvious."""

import numpy as np

from ratefive_models.data import Description, History, Ratings, TrainingData
from ratefive_models.star_fits import TrainingSettings
from ratefive_models.training import train


def rows(*films):
    return np.array(films, np.int32)


def rated(stars_by_film, **others):
    stars = np.array(list(stars_by_film.values()), np.float32)
    return History(rows(*stars_by_film), stars, **{name: rows(*f) for name, f in others.items()})


def ratings_of(people, film_count):
    """From one {film: stars} for each person."""
    return Ratings.from_triples(
        [person for person, own in enumerate(people) for _ in own],
        [film for own in people for film in own],
        [stars for own in people for stars in own.values()],
        person_count=len(people),
        film_count=film_count,
    )


def untitled(count):
    return [Description(f"Film{film}x") for film in range(count)]


def training_data(people, films, visitors=(), groups=None):
    return TrainingData(
        ratings_of(people, len(films)),
        ratings_of(visitors, len(films)),
        films,
        np.arange(len(people)),
        np.arange(len(films)),
        groups or [()] * len(people),
    )


def trained(people, films, visitors=(), groups=None):
    data = training_data(people, films, visitors, groups)
    return train(data, TrainingSettings(), lambda *_: None)


def two_camps(size=10):
    """One camp loves films 0 to 9 and hates 10 to 19; the other, the reverse."""
    first = {film: 5 if film < 10 else 1 for film in range(20)}
    second = {film: 6 - stars for film, stars in first.items()}
    return [first] * size + [second] * size


def everything(recommender):
    return np.ones(len(recommender.content.audience), np.bool_)


def picked(recommender, history, count=5, allowed=None, keeping=()):
    allowed = everything(recommender) if allowed is None else allowed
    return [
        pick.film
        for pick in recommender.picks(recommender.query(history), count, allowed, rows(*keeping))
    ]
