"""The shortlist: a few hundred films that are worth scoring, from several cheap sources.

A source gives rough scores for some of the films that are left. A new one is a file in this
folder and a line in `SOURCES`.
"""

from collections.abc import Callable

import numpy as np

from ratefive_models.candidates import ease, kindred, labelled, popular
from ratefive_models.data import Floats, Mask, Rows
from ratefive_models.features import Features
from ratefive_models.features.interface import Query
from ratefive_models.topk import top, union

Source = Callable[[Query, Features, Mask], tuple[Rows, Floats]]
# Says which of some films are in each of several niches, shape (niches, rows).
Niches = Callable[[Rows], Mask]

SOURCES: tuple[Source, ...] = (popular.scores, ease.scores, kindred.scores, labelled.scores)
# What each source gives beyond the films asked for, and again for each niche. More is slower, and
# misses fewer films that the ranker would have chosen.
FROM_A_SOURCE, FOR_A_NICHE = 100, 40


def candidates(query: Query, features: Features, left: Mask, count: int, niches: Niches) -> Rows:
    """At least `count` of the films that are `left`, or else all of them, in ascending order.

    A niche, such as a genre that the person seeks, gets a share that famous films can't crowd out.
    """
    if np.count_nonzero(left) <= count + len(SOURCES) * FROM_A_SOURCE:
        return np.flatnonzero(left).astype(np.int32)
    found = []
    for source in SOURCES:
        rows, scores = source(query, features, left)
        found.append(rows[top(scores, count + FROM_A_SOURCE)])
        found += (rows[own][top(scores[own], count + FOR_A_NICHE)] for own in niches(rows))
    return union(found, len(left))
