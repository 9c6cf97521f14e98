"""Turns scores into a list that is varied and shows the person's taste.

Scores are on a log scale: one point is worth about a factor of e in the chance of a loved pick.
"""

import numpy as np

from ratefive_models.content.series import Series
from ratefive_models.data import Floats, History, Rows
from ratefive_models.ranking.leanings import Leanings, strongest
from ratefive_models.topk import best, union

# How far a film is lifted while the list is short of a kind that the person plainly prefers.
TASTE_LIFT = 2.5
# How far a film drops for each film on the list that is of its series.
SERIES_DROP = 2.0
# So far that a sequel whose first part is unseen comes only when nothing else is left.
SEQUEL_DROP = 1000.0
# How far a film drops while the part just before it is unseen, so that the next part comes first.
OUT_OF_TURN_DROP = 2.0
# The best films, and the best for each taste, that contend beyond those asked for. More is slower.
CONTENDERS = 40
# A film on screen stays while it ranks within this many places of the list. More keeps the page
# steadier, and lets it show films that are no longer good picks.
KEPT_WITHIN = 25


def rerank(
    scores: Floats, rows: Rows, count: int, *, keeping: Rows, leanings: Leanings, series: Series
) -> Rows:
    """The places in `rows` of `count` films: first those of `keeping` that are still good."""
    places, members = np.arange(len(rows), dtype=np.int32), leanings.members(rows)
    leaders = [
        best(scores, own, count + CONTENDERS) for own in (places, *(places[m] for m in members))
    ]
    near_the_top = {film for own in leaders for film in rows[own[: count + KEPT_WITHIN]].tolist()}
    kept = [film for film in dict.fromkeys(keeping.tolist()) if film in near_the_top]

    places = union(leaders, len(rows))
    films, scores, members = rows[places], scores[places], members[:, places]
    labels = series.labels[films]
    chosen: list[int] = []
    for place in range(min(count, len(films))):
        if place < len(kept):
            choice = int(np.argmax(films == kept[place]))
        else:
            shortfall = (place + 1) * leanings.shares - members[:, chosen].sum(axis=1)
            lifts = TASTE_LIFT * strongest(leanings.strengths * shortfall.clip(0, 1), members)
            choice = int(np.argmax(scores + lifts))
        chosen.append(choice)
        scores[labels == labels[choice]] -= SERIES_DROP
        scores[choice] = -np.inf
    return places[chosen]


def sequel_drops(history: History, rows: Rows, series: Series) -> Floats:
    """Whoever put a sequel on their watchlist has chosen it, whatever they have seen."""
    watched = np.concatenate((history.films, history.seen))
    drops = np.float32(SEQUEL_DROP) * series.too_early(watched, rows)
    drops += np.float32(OUT_OF_TURN_DROP) * series.out_of_turn(watched, rows)
    if len(history.watchlist):
        drops[np.isin(rows, history.watchlist)] = 0
    return drops
