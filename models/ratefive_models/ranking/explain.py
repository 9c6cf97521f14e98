"""Finds the person's own films that did most to each film's score, and how they did it."""

from dataclasses import dataclass

import numpy as np

from ratefive_models.data import DUD_STARS, LIKED_STARS, Floats, Rows
from ratefive_models.features import Features
from ratefive_models.features.interface import Columns, Query
from ratefive_models.ranking.ranker import Ranker
from ratefive_models.topk import best

# More than a reason names, as some will turn out to share nothing with the film.
MOST_INFLUENCES = 6
# A film that did less than this share of what the strongest did is not worth naming.
WEAKEST_INFLUENCE = 0.3
NUDGE = 0.01


@dataclass(frozen=True)
class Influence:
    """What one of the person's ratings did to one film's score."""

    film: int  # the rated one
    strength: float  # as a share of the strongest influence
    by_audience: bool  # most of it came from other people who rated both films
    columns: frozenset[str]  # those in which a match counts for the film, such as "director"


def explain(
    query: Query,
    rows: Rows,
    columns: Columns,
    features: Features,
    ranker: Ranker,
    *,
    against: bool = False,
) -> list[tuple[Influence, ...]]:
    """For each row, the liked films that raised its score most, strongest first.

    With `against`, the disliked films that lowered it most.
    """
    history = query.history
    slopes = _slopes(ranker, columns, len(history.films))
    parts = [(each, each.credit(query, rows, slopes)) for each in features]
    total = np.sum([credit for _, credit in parts], axis=0)
    by_viewers = features.kindred, features.ease, features.logistic
    audience = sum(own for each, own in parts if any(each is one for one in by_viewers))
    by_audience = audience * np.sign(total) > np.abs(total) / 2
    counted = -1 * (history.stars <= DUD_STARS) if against else history.stars >= LIKED_STARS

    def influences(place: int, effects: Floats) -> tuple[Influence, ...]:
        rising = frozenset(name for name, slope in slopes.items() if slope[place] > 0)
        most = effects.max(initial=0)
        strong = np.flatnonzero(effects > WEAKEST_INFLUENCE * most).astype(np.int32)
        return tuple(
            Influence(
                int(history.films[own]),
                float(effects[own] / most),
                bool(by_audience[place, own]),
                rising,
            )
            for own in best(effects, strong, MOST_INFLUENCES).tolist()
        )

    return [influences(*each) for each in enumerate(total * counted)]


def _slopes(ranker: Ranker, columns: Columns, rating_count: int) -> Columns:
    """How fast each score grows with each column. They are measured, so any ranker will do."""
    nudges = NUDGE * np.eye(len(columns), dtype=np.float32)[:, :, None]
    nudged = {name: own + nudge for (name, own), nudge in zip(columns.items(), nudges, strict=True)}
    rises = ranker.score(nudged, rating_count) - ranker.score(columns, rating_count)
    return dict(zip(columns, rises / NUDGE, strict=True))
