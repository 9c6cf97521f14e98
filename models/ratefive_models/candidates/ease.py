"""The films that EASE scores highest, among those that enough people love."""

from ratefive_models.data import Floats, Mask, Rows
from ratefive_models.features import Features
from ratefive_models.features.interface import Query

# Turns the drop of a borrowed score, which is in log odds, into about as much of EASE's.
DROP_WEIGHT = 0.4


def scores(query: Query, features: Features, left: Mask) -> tuple[Rows, Floats]:
    ease = features.ease
    is_left = left[ease.head]
    rows, head_scores = ease.head[is_left], query.once(ease.fold_in).head_scores
    return rows, head_scores.sum(axis=0)[is_left] - DROP_WEIGHT * features.graded.drops[rows]
