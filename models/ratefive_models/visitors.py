"""How much say a site's visitors have in training. Anyone can be a visitor, many times over."""

import numpy as np
from numpy.typing import NDArray

from ratefive_models.data import Ratings

# Each film hears this many visitors, and more as the data set knows it better. Higher learns more
# from an honest site, and lets a crowd of made-up guests move a film further.
VOICES, VOICES_PER_RATING = 5, 0.04
# Likewise for all films together, which share their mean, genres and makers.
VOICES_IN_ALL, VOICES_IN_ALL_PER_RATING = 1_000, 0.1
# One visitor's share of that, so that a few large imports leave room for everyone after them.
LARGEST_SHARE, ALWAYS_HEARD = 0.03, 100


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
