"""Counts and means that describe a data set."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ratefive_models.data import Description, Floats, Mask, Ratings
from ratefive_models.features.demographics import membership
from ratefive_models.lab.exploring.results import Statistics, Totals
from ratefive_models.lab.facts import FactTable

STARS = np.arange(1, 11) / 2
# A damped mean adds as many average ratings as the usual film has, and at least this many.
LEAST_PRIOR = 25
FEWEST_RATINGS = 30  # from a group in a genre; the bias of fewer is noise


@dataclass(frozen=True)
class RatedFilms:
    """The films that a data set's people have rated: exact counts, and a sample of the people."""

    descriptions: Sequence[Description]
    star_counts: NDArray[np.int32]  # (films, STARS)
    sample: Ratings
    groups: Sequence[tuple[str, ...]]  # for each person in the sample

    def audience(self) -> NDArray[np.int32]:
        return np.asarray(self.star_counts.sum(axis=1), np.int32)


def summarise(rated: RatedFilms, facts: FactTable) -> Statistics:
    audience, sums = rated.audience(), rated.star_counts @ STARS
    means = (sums / audience).astype(np.float32)
    prior = max(round(audience.mean()), LEAST_PRIOR)
    damped_means = (sums + prior * sums.sum() / audience.sum()) / (audience + prior)
    years = np.array([film.year or 0 for film in rated.descriptions])

    def totals(films: Mask) -> Totals:
        stars = np.average(means[films], weights=audience[films])
        return Totals(int(films.sum()), int(audience[films].sum()), float(stars))

    by_stars = zip(STARS.tolist(), rated.star_counts.sum(axis=0).tolist(), strict=True)
    genres = zip(facts.genre_names, facts.genres.T, strict=True)
    return Statistics(
        audience,
        means,
        damped_means.astype(np.float32),
        prior,
        {stars: count for stars, count in by_stars if count},
        by_genre={name: totals(has > 0) for name, has in genres},
        by_year={year: totals(years == year) for year in np.unique(years[years > 0]).tolist()},
        genre_biases=_genre_biases(rated, facts, means),
    )


def _genre_biases(
    rated: RatedFilms, facts: FactTable, means: Floats
) -> dict[str, dict[str, float]]:
    ratings, (groups, members) = rated.sample, membership(rated.groups)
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
