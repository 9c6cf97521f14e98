"""Counts and means that describe a data set."""

import numpy as np
from numpy.typing import NDArray

from ratefive_models.biases import item_means
from ratefive_models.data import Floats, Mask, Ratings, TrainingData
from ratefive_models.features.demographics import membership
from ratefive_models.lab.exploring.results import Statistics, Totals
from ratefive_models.lab.facts import FactTable

# Each film's steady mean starts from the usual film's number of ratings, and at least this many.
LEAST_PRIOR = 25
# With fewer of a group's ratings in a genre, its genre_bias is noise.
FEWEST_RATINGS = 30


def summarise(data: TrainingData, facts: FactTable) -> Statistics:
    """Every film of `data` must have a rating."""
    ratings = data.ratings
    audience, means = ratings.audience(), item_means(ratings, prior=0)
    prior = max(round(audience.mean()), LEAST_PRIOR)
    years = np.array([film.year or 0 for film in data.films])

    def totals(films: Mask) -> Totals:
        stars = np.average(means[films], weights=audience[films])
        return Totals(int(films.sum()), int(audience[films].sum()), float(stars))

    genres = zip(facts.genre_names, facts.genres.T, strict=True)
    return Statistics(
        audience,
        means,
        item_means(ratings, prior),
        prior,
        _star_counts(ratings),
        by_genre={name: totals(has > 0) for name, has in genres},
        by_year={year: totals(years == year) for year in np.unique(years[years > 0]).tolist()},
        genre_biases=_genre_biases(data, facts, means),
    )


def _star_counts(ratings: Ratings) -> dict[float, int]:
    halves: NDArray[np.intp] = np.bincount(np.rint(2 * ratings.stars).astype(np.uint8))
    return {step / 2: count for step, count in enumerate(halves.tolist()) if count}


def _genre_biases(
    data: TrainingData, facts: FactTable, means: Floats
) -> dict[str, dict[str, float]]:
    ratings = data.ratings
    groups, members = membership(data.groups)
    if not groups:
        return {}
    residuals = ratings.with_stars(ratings.stars - means[ratings.films]).matrix()
    user_biases = members @ residuals.sum(axis=1) / (members @ ratings.lengths()).clip(1)
    counts = members @ (ratings.ones() @ facts.genres)
    genre_biases = members @ (residuals @ facts.genres) / counts.clip(1) - user_biases[:, None]
    return {
        group: {
            genre: float(genre_biases[row, column])
            for column, genre in enumerate(facts.genre_names)
            if counts[row, column] >= FEWEST_RATINGS
        }
        for row, group in enumerate(groups)
    }
