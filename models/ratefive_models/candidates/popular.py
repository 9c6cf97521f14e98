"""The films that most people love. This source never runs out while any film is left."""

from ratefive_models.data import Floats, Mask, Rows
from ratefive_models.features import Features
from ratefive_models.features.interface import Query

# More finds the films of rarer niches, and is slower.
MOST_FILMS = 2000
# How much a star of a film's mean counts, beside a factor of e in its lovers.
STAR_WEIGHT = 1.5


def scores(query: Query, features: Features, left: Mask) -> tuple[Rows, Floats]:
    popularity = features.popularity
    rows = popularity.order[left[popularity.order]][:MOST_FILMS]
    stars, drops = features.stars.model.baselines[rows], features.graded.drops[rows]
    return rows, popularity.log_lovers[rows] + STAR_WEIGHT * stars - drops
