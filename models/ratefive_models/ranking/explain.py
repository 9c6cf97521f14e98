"""Finds the person's own films that did most for each pick."""

import numpy as np

from ratefive_models.content.kinds import Kinds
from ratefive_models.data import LIKED_STARS, Floats, Mask, Rows
from ratefive_models.features import Features
from ratefive_models.features.interface import Columns, Query
from ratefive_models.ranking.ranker import Ranker
from ratefive_models.topk import best

MOST_REASONS = 3
# A film that did less than this share of what the first reason did is not worth naming.
WEAKEST_REASON = 0.3
# A film of quite other genres reads as no reason, unless it did this share of all that was done.
UNLIKE_REASON = 0.6
NUDGE = 0.01


def explain(
    query: Query, rows: Rows, columns: Columns, features: Features, ranker: Ranker, kinds: Kinds
) -> list[tuple[int, ...]]:
    """For each row, the liked films that raised its score most."""
    history = query.history
    slopes = _slopes(ranker, columns, len(history.films))
    credit = np.sum([each.credit(query, rows, slopes) for each in features], axis=0)
    helped = credit.clip(0) * (history.stars >= LIKED_STARS)
    return [
        tuple(history.films[_main_helpers(*own)].tolist())
        for own in zip(helped, kinds.unlike(rows, history.films), strict=True)
    ]


def _slopes(ranker: Ranker, columns: Columns, rating_count: int) -> Columns:
    """How fast each score grows with each column. They are measured, so any ranker will do."""
    nudges = NUDGE * np.eye(len(columns), dtype=np.float32)[:, :, None]
    nudged = {name: own + nudge for (name, own), nudge in zip(columns.items(), nudges, strict=True)}
    rises = ranker.score(nudged, rating_count) - ranker.score(columns, rating_count)
    return dict(zip(columns, rises / NUDGE, strict=True))


def _main_helpers(helped: Floats, unlike: Mask) -> Rows:
    enough = np.where(unlike, UNLIKE_REASON * helped.sum(), WEAKEST_REASON * helped.max(initial=0))
    return best(helped, np.flatnonzero(helped > enough).astype(np.int32), MOST_REASONS)
