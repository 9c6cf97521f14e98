"""The one ranker: it turns scores into a list that is varied and shows the person's taste.

Scores are on a log scale: one point is worth about a factor of e in the chance of a loved pick.
"""

import numpy as np

from ratefive_models.data import Floats, History, Mask, Rows
from ratefive_models.picks.kinds import Taste
from ratefive_models.picks.series import Series

# How far a film is lifted while the list is short of a kind that the person plainly prefers.
TASTE_LIFT = 2.5
# How far a film drops for each part of its series that is on the list already.
SERIES_DROP = 2.0
# So far that a sequel whose first part is unseen comes only when nothing else is left.
SEQUEL_DROP = 1000.0
# The films that are weighed against each other, beyond those asked for. More is only slower.
SHORTLIST = 400


def rank(
    scores: Floats, history: History, count: int, allowed: Mask, taste: Taste, series: Series
) -> Rows:
    """The best `count` films that are allowed and new to the person, best first."""
    watched = np.concatenate((history.films, history.seen))
    merit = scores - SEQUEL_DROP * series.too_early(watched)
    lifts = TASTE_LIFT * taste.plainness
    left = films_left(allowed, watched, history.dismissed)
    films = best(merit + lifts @ taste.members / 2, left, count + SHORTLIST)

    merit, members, labels = merit[films], taste.members[:, films], series.labels[films]
    chosen: list[int] = []
    for place in range(1, min(count, len(films)) + 1):
        shortfall = np.clip(place * taste.shares - members[:, chosen].sum(axis=1), 0, 1)
        lift = np.max((lifts * shortfall)[:, None] * members, axis=0, initial=0)
        choice = int(np.argmax(merit + lift))
        chosen.append(choice)
        merit[labels == labels[choice]] -= SERIES_DROP
        merit[choice] = -np.inf
    return films[chosen]


def films_left(allowed: Mask, *excluded: Rows) -> Rows:
    left = allowed.copy()
    left[np.concatenate(excluded)] = False
    return np.flatnonzero(left).astype(np.int32)


def best(scores: np.ndarray, films: Rows, count: int) -> Rows:
    """The `count` of `films` that score highest, best first; of equals, the earlier."""
    if 0 < count < len(films):
        own = scores[films]
        films = films[own >= np.partition(own, -count)[-count]]
    return films[np.argsort(-scores[films], kind="stable")[:count]]
