"""The fits of the star model that one training run needs. Only they see visitors' ratings."""

from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from threading import Event

import numpy as np
from numpy.typing import NDArray

from ratefive_models.data import (
    Description,
    OnProgress,
    Ratings,
    Rows,
    TrainingData,
    no_rows,
)
from ratefive_models.evaluation import holdout
from ratefive_models.features.svdpp.model import StarModel
from ratefive_models.features.svdpp.training import (
    FEWEST_RATINGS_FOR_A_THREAD,
    SvdppSettings,
    fit_stars,
)

# Anyone can be a visitor, many times over, so their say is limited.
# Each film hears this many visitors, and more as the data set knows it better. Higher learns more
# from an honest site, and lets a crowd of made-up guests move a film further.
VOICES, VOICES_PER_RATING = 5, 0.04
# Likewise for all films together, which share their mean, genres and makers.
VOICES_IN_ALL, VOICES_IN_ALL_PER_RATING = 1_000, 0.1
# One visitor's share of that, so that a few large imports leave room for everyone after them.
LARGEST_SHARE, ALWAYS_HEARD = 0.03, 100

StarFit = tuple[StarModel, NDArray[np.int32]]  # with how many ratings of each film it learned from
# Takes everyone's ratings, and how many people come before the visitors, whose ratings are private.
FitStars = Callable[[Ratings, int, Sequence[Description], OnProgress], StarModel]


@dataclass(frozen=True)
class TrainingSettings:
    stars: SvdppSettings = field(default_factory=SvdppSettings)
    engine: FitStars | None = None  # fits the star model in place of SVD++


@contextmanager
def star_fits(
    data: TrainingData, groups: list[Rows], settings: TrainingSettings
) -> Iterator[list[Callable[[OnProgress], StarFit]]]:
    """One without each group of people, and one with everyone.

    On small data a fit uses one core, so they run ahead while the other core does the rest.
    """
    visitors = heard(data.visitor_ratings, data.ratings.audience())

    def fit(left_out: Rows, on_progress: OnProgress) -> StarFit:
        everyone = _joined(holdout.without(data.ratings, left_out), visitors)
        if settings.engine:
            model = settings.engine(everyone, data.ratings.person_count, data.films, on_progress)
        else:
            model = fit_stars(everyone, data.films, settings.stars, on_progress)
        return model, everyone.audience()

    fits = [partial(fit, people) for people in (*groups, no_rows())]
    if settings.engine or len(data.ratings.stars) >= 2 * FEWEST_RATINGS_FOR_A_THREAD:
        yield list(fits)
        return
    pool, stop = ThreadPoolExecutor(1), Event()

    def check(_done: float) -> None:
        if stop.is_set():
            raise CancelledError

    def wait(future: Future[StarFit], on_progress: OnProgress) -> StarFit:
        while not futures.wait([future], timeout=0.1).done:
            on_progress(0)  # which may cancel
        on_progress(1)
        return future.result()

    try:
        yield [partial(wait, pool.submit(each, check)) for each in fits]
    finally:
        stop.set()
        pool.shutdown()


def _joined(first: Ratings, second: Ratings) -> Ratings:
    return Ratings(
        np.concatenate((first.starts, first.starts[-1] + second.starts[1:])),
        np.concatenate((first.films, second.films)),
        np.concatenate((first.stars, second.stars)),
        first.film_count,
    )


def heard(visitors: Ratings, audience: NDArray[np.int32]) -> Ratings:
    """The ratings that training may learn from. `audience` is the data set's, shape (films,).

    Visitors come in the order in which they arrived, so a burst displaces nobody.
    """
    room = VOICES + (VOICES_PER_RATING * audience).astype(np.int64)
    room_in_all = VOICES_IN_ALL + VOICES_IN_ALL_PER_RATING * audience.sum()
    places_in_history = np.arange(len(visitors.films)) - visitors.starts[visitors.people()]
    visitors = visitors.only(places_in_history < max(LARGEST_SHARE * room_in_all, ALWAYS_HEARD))
    kept = _places_in_line(visitors) < room[visitors.films]
    return visitors.only(kept & (np.cumsum(kept) <= room_in_all))


def _places_in_line(ratings: Ratings) -> NDArray[np.intp]:
    """How many ratings of the same film come before each, shape (ratings,)."""
    order = np.argsort(ratings.films, kind="stable")
    films = ratings.films[order]
    places = np.empty_like(order)
    places[order] = np.arange(len(films)) - np.searchsorted(films, films)
    return places
