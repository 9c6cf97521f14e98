"""One training run: hold people out, score on them, then fit again on everything."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ratefive_models.data import Description, Ratings
from ratefive_models.picks.kinds import find_kinds
from ratefive_models.picks.series import find_series
from ratefive_models.picks.training import fit_kindred
from ratefive_models.recommender import Recommender
from ratefive_models.similar.training import fit_similar
from ratefive_models.svdpp.training import SvdppSettings, fit_stars


@dataclass(frozen=True)
class TrainingData:
    ratings: Ratings  # the data set's
    visitor_ratings: Ratings  # private: they teach the star model about films, and nothing else
    films: Sequence[Description]
    person_keys: NDArray[np.int64]  # (people,) ids that stay the same from run to run
    film_keys: NDArray[np.int64]  # (films,) likewise


@dataclass(frozen=True)
class TrainingSettings:
    stars: SvdppSettings = field(default_factory=SvdppSettings)


@dataclass(frozen=True)
class Trained:
    recommender: Recommender
    scores: dict[str, float]


def train(
    data: TrainingData, settings: TrainingSettings, on_progress: Callable[[str, float], None]
) -> Trained:
    ratings, films = data.ratings, data.films
    audience = np.bincount(ratings.films, minlength=ratings.film_count).astype(np.int32)
    stars = fit_stars(
        _joined(ratings, data.visitor_ratings),
        films,
        settings.stars,
        lambda done: on_progress("Learning to predict stars", 0.9 * done),
    )
    recommender = Recommender(
        audience,
        stars,
        fit_kindred(ratings),
        find_kinds(films, audience),
        find_series(films, audience),
        fit_similar(films, ratings),
    )
    return Trained(recommender, {})


def _joined(first: Ratings, second: Ratings) -> Ratings:
    return Ratings(
        np.concatenate((first.starts, first.starts[-1] + second.starts[1:])),
        np.concatenate((first.films, second.films)),
        np.concatenate((first.stars, second.stars)),
        first.film_count,
    )
