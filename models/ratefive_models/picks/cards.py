"""Which films to offer for rating: ones that people know, and unlike each other."""

import numpy as np
from numpy.typing import NDArray

from ratefive_models.data import History, Mask, Rows
from ratefive_models.picks.kinds import Kinds
from ratefive_models.picks.ranking import SEQUEL_DROP, SHORTLIST, best, films_left
from ratefive_models.picks.series import Series

# What a card loses, in log audience, for being just like one on screen. More gives a wider
# spread of genres and decades, and films that fewer people know.
LIKENESS_DROP = 0.6
# The same for being just like all that has been answered so far.
ANSWERED_DROP = 1.0


def choose_cards(
    history: History,
    count: int,
    allowed: Mask,
    showing: Rows,
    *,
    audience: NDArray[np.int32],
    kinds: Kinds,
    series: Series,
) -> Rows:
    answered = np.sort(
        np.concatenate((history.films, history.seen, history.dismissed, history.unseen))
    )
    asked_series = series.labels[np.concatenate((answered, showing))]
    fame = np.log1p(audience) - SEQUEL_DROP * np.isin(series.labels, asked_series)
    films = best(fame, films_left(allowed, answered, showing), count + SHORTLIST)

    profiles = kinds.profiles[films]
    answered_profile = kinds.profiles[answered].sum(axis=0) / max(len(answered), 1)
    merit = fame[films] - ANSWERED_DROP * profiles @ answered_profile
    merit -= LIKENESS_DROP * np.square(profiles @ kinds.profiles[np.sort(showing)].T).sum(axis=1)
    chosen = []
    for _ in range(min(count, len(films))):
        choice = int(np.argmax(merit))
        chosen.append(choice)
        merit -= LIKENESS_DROP * np.square(profiles @ profiles[choice])
        merit[series.labels[films] == series.labels[films[choice]]] -= SEQUEL_DROP
        merit[choice] = -np.inf
    return films[chosen]
