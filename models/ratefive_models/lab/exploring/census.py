"""Counts and means that describe a data set."""

import numpy as np
from numpy.typing import NDArray

from ratefive_models.biases import film_averages
from ratefive_models.data import Floats, Mask, Ratings, TrainingData
from ratefive_models.features.demographics import membership
from ratefive_models.lab.exploring.results import Census, Tally
from ratefive_models.lab.facts import FactTable

# Each film's steady mean starts from the usual film's number of ratings, and at least this many.
LEAST_PRIOR = 25
# With fewer of a group's ratings in a genre, its leaning is noise.
FEWEST_RATINGS = 30


def take_census(data: TrainingData, facts: FactTable) -> Census:
    """Every film of `data` must have a rating."""
    ratings = data.ratings
    audience, means = ratings.audience(), film_averages(ratings, prior=0)
    prior = max(round(audience.mean()), LEAST_PRIOR)
    years = np.array([film.year or 0 for film in data.films])

    def tally(films: Mask) -> Tally:
        stars = np.average(means[films], weights=audience[films])
        return Tally(int(films.sum()), int(audience[films].sum()), float(stars))

    genres = zip(facts.genre_names, facts.genres.T, strict=True)
    return Census(
        audience,
        means,
        film_averages(ratings, prior),
        prior,
        _star_counts(ratings),
        by_genre={name: tally(has > 0) for name, has in genres},
        by_year={year: tally(years == year) for year in np.unique(years[years > 0]).tolist()},
        leanings=_leanings(data, facts, means),
    )


def _star_counts(ratings: Ratings) -> dict[float, int]:
    halves: NDArray[np.intp] = np.bincount(np.rint(2 * ratings.stars).astype(np.uint8))
    return {step / 2: count for step, count in enumerate(halves.tolist()) if count}


def _leanings(data: TrainingData, facts: FactTable, means: Floats) -> dict[str, dict[str, float]]:
    ratings = data.ratings
    groups, members = membership(data.groups)
    if not groups:
        return {}
    surprises = ratings.with_stars(ratings.stars - means[ratings.films]).matrix()
    generosities = members @ surprises.sum(axis=1) / (members @ ratings.lengths()).clip(1)
    counts = members @ (ratings.ones() @ facts.genres)
    leanings = members @ (surprises @ facts.genres) / counts.clip(1) - generosities[:, None]
    return {
        group: {
            genre: float(leanings[row, column])
            for column, genre in enumerate(facts.genre_names)
            if counts[row, column] >= FEWEST_RATINGS
        }
        for row, group in enumerate(groups)
    }
