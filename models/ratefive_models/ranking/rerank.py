"""The one ranker: it turns scores into a list that is varied and shows the person's taste.

Scores are on a log scale: one point is worth about a factor of e in the chance of a loved pick.
"""

import numpy as np

from ratefive_models.content.series import Series
from ratefive_models.data import Floats, History, Mask, Rows
from ratefive_models.features.kinds import Leanings, strongest
from ratefive_models.topk import best, films_left

# How far a film is lifted while the list is short of a kind that the person plainly prefers.
TASTE_LIFT = 2.5
# How far a film drops for being of a kind that they plainly dislike.
SHUNNED_DROP = 2.5
# How far a film drops for each film of its series, or by its company, that is on the list already.
SERIES_DROP = 2.0
# So far that a sequel whose first part is unseen comes only when nothing else is left.
SEQUEL_DROP = 1000.0
# How far a film drops while the part just before it is unseen, so that the next part comes first.
OUT_OF_TURN_DROP = 2.0
# The films that are weighed against each other, beyond those asked for. More is only slower.
SHORTLIST = 400
# A film on screen stays while it ranks within this many places of the list. More keeps the page
# steadier, and lets an old address show films that are no longer good picks.
KEPT_WITHIN = 25


def rank(
    scores: Floats,
    history: History,
    count: int,
    allowed: Mask,
    *,
    keeping: Rows,
    leanings: Leanings,
    series: Series,
) -> Rows:
    """`count` films that are allowed and new to the person: those kept, then the best others."""
    left = films_left(allowed, history.films, history.seen, history.dismissed)
    merit = scores - SHUNNED_DROP * leanings.shunned
    lifted = merit + TASTE_LIFT * strongest(leanings.plainness, leanings.members)
    shortlists = best(merit, left, count + SHORTLIST), best(lifted, left, SHORTLIST)
    films = np.union1d(*shortlists)
    near_the_top = np.concatenate([own[: count + KEPT_WITHIN] for own in shortlists])
    kept = list(dict.fromkeys(keeping[np.isin(keeping, near_the_top)].tolist()))

    merit, members, kin = merit[films], leanings.members[:, films], series.among(films)
    chosen: list[int] = []
    for place in range(min(count, len(films))):
        if place < len(kept):
            choice = int(np.searchsorted(films, kept[place]))
        else:
            shortfall = (place + 1) * leanings.shares - members[:, chosen].sum(axis=1)
            lifts = TASTE_LIFT * strongest(leanings.plainness * shortfall.clip(0, 1), members)
            choice = int(np.argmax(merit + lifts))
        chosen.append(choice)
        merit[kin.to(choice)] -= SERIES_DROP
        merit[choice] = -np.inf
    return films[chosen]


def sequel_drops(history: History, series: Series) -> Floats:
    """Whoever put a sequel on their watchlist has chosen it, whatever they have seen."""
    watched = np.concatenate((history.films, history.seen))
    drops = np.float32(SEQUEL_DROP) * series.too_early(watched)
    drops += np.float32(OUT_OF_TURN_DROP) * series.out_of_turn(watched)
    drops[history.watchlist] = 0
    return drops
