"""Which films to offer for rating: the best questions that are unlike the others on screen."""

import numpy as np

from ratefive_models.content.series import Series
from ratefive_models.data import Floats, History, Mask, Rows
from ratefive_models.features.kinds import Kinds, strongest
from ratefive_models.ranking.rerank import SHORTLIST
from ratefive_models.topk import best, films_left

# What a card loses for being just like one on screen. More gives a wider spread of genres and
# decades, and cards that follow the person's answers less.
LIKENESS_DROP = 0.15
# So far that a series, which is known and liked as a whole, is seldom asked about twice.
ASKED_SERIES_DROP = 3.0
# Enough for a first part to stand for its series, unless a sequel is much better known.
SEQUEL_DROP = 0.2
# What a card gains for being of a kind that the person plainly seeks, or loses for one that they
# shun. More makes the page follow their stars more visibly, and learn less from each card.
TASTE_LIFT = 1.5
# The lift fades as cards of its kind fill the screen, and is gone at this many.
TASTE_CARDS = 6


def choose_cards(
    merits: Floats,
    history: History,
    count: int,
    allowed: Mask,
    *,
    showing: Rows,
    kinds: Kinds,
    series: Series,
) -> Rows:
    """`count` allowed films that are neither answered nor `showing`, the best question first."""
    asked = np.concatenate(
        (history.films, history.seen, history.dismissed, history.unseen, showing)
    )
    leanings = kinds.leanings(history)
    merits = merits - TASTE_LIFT * leanings.shunned - SEQUEL_DROP * series.too_early(history.films)
    merits -= ASKED_SERIES_DROP * np.isin(series.labels, series.labels[asked])
    lifted = merits + TASTE_LIFT * strongest(leanings.plainness, leanings.members)
    films = best(lifted, films_left(allowed, asked), count + SHORTLIST)

    merits, profiles, labels = merits[films], kinds.profiles[films], series.labels[films]
    merits -= LIKENESS_DROP * np.square(profiles @ kinds.profiles[np.sort(showing)].T).sum(axis=1)
    members, to_taste = leanings.members[:, films], leanings.members[:, showing].sum(axis=1)
    chosen = []
    for _ in range(min(count, len(films))):
        needs = leanings.plainness * (1 - to_taste / TASTE_CARDS)
        choice = int(np.argmax(merits + TASTE_LIFT * strongest(needs, members)))
        chosen.append(choice)
        to_taste += members[:, choice]
        merits -= LIKENESS_DROP * np.square(profiles @ profiles[choice])
        merits[labels == labels[choice]] -= ASKED_SERIES_DROP
        merits[choice] = -np.inf
    return films[chosen]
