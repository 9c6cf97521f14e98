"""Damped means and biases: each counts a few extra average ratings beside the real ones."""

from dataclasses import dataclass

import numpy as np

from ratefive_models.data import Floats, Ratings, Rows

FILM_PRIOR, PERSON_PRIOR = 5, 5
PASSES = 3  # of fitting film biases and user biases in turn


@dataclass(frozen=True)
class Biases:
    baselines: Floats  # (films,) the stars from an average person
    user_biases: Floats  # (people,) what each person adds to them

    def stars(self, person: int, films: Rows) -> Floats:
        stars: Floats = self.user_biases[person] + self.baselines[films]
        return stars

    def residuals(self, ratings: Ratings) -> Ratings:
        """The same ratings, less what the biases explain."""
        expected = self.baselines[ratings.films] + self.user_biases[ratings.people()]
        return ratings.with_stars(ratings.stars - expected)


def item_means(ratings: Ratings, prior: float = FILM_PRIOR) -> Floats:
    totals = np.bincount(ratings.films, ratings.stars, ratings.film_count)
    mean = totals.sum() / len(ratings.stars)
    averages: Floats = ((totals + prior * mean) / (ratings.audience() + prior)).astype(np.float32)
    return averages


def fit_biases(ratings: Ratings) -> Biases:
    people, films, stars = ratings.people(), ratings.films, ratings.stars
    mean = float(stars.mean(dtype=np.float64))
    film_weights, person_weights = ratings.audience() + FILM_PRIOR, ratings.lengths() + PERSON_PRIOR
    user_biases = np.zeros(ratings.person_count, np.float32)
    for _ in range(PASSES):
        totals = np.bincount(films, stars - user_biases[people], ratings.film_count)
        baselines = ((totals + FILM_PRIOR * mean) / film_weights).astype(np.float32)
        totals = np.bincount(people, stars - baselines[films], ratings.person_count)
        user_biases = (totals / person_weights).astype(np.float32)
    return Biases(baselines, user_biases)
