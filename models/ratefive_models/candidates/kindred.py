"""The films that the viewers most like the person loved, however obscure."""

import numpy as np

from ratefive_models.data import Floats, Mask, Rows
from ratefive_models.features import Features
from ratefive_models.features.interface import Query


def scores(query: Query, features: Features, left: Mask) -> tuple[Rows, Floats]:
    _, loved_by_close_circle, _ = query.once(features.kindred.poll).votes
    rows = np.flatnonzero((loved_by_close_circle > 0) & left).astype(np.int32)
    return rows, loved_by_close_circle[rows]
