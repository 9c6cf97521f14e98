"""Which films to offer for rating: the best questions that are unlike the others on screen."""

import numpy as np

from ratefive_models.content import Content
from ratefive_models.data import Floats, History, Mask, Rows
from ratefive_models.ranking.leanings import find_leanings, shunned, strongest
from ratefive_models.topk import best, films_left

# What a card loses for being just like one on screen. More gives a wider spread of genres and
# decades, and cards that follow the person's answers less.
SIMILARITY_DROP = 0.15
# So far that a series, which is known and liked as a whole, is seldom asked about twice.
ASKED_SERIES_DROP = 3.0
# Enough for a first part to stand for its series, unless a sequel is much better known.
SEQUEL_DROP = 0.2
# What a card gains for being of a kind that the person plainly seeks, or loses for one that they
# shun. More makes the page follow their stars more visibly, and learn less from each card.
TASTE_LIFT = 1.5
# The lift fades as cards of its kind fill the screen, and is gone at this many.
TASTE_CARDS = 6
# The best questions, among which cards are chosen. Fewer leaves out the films of rare tastes.
CONTENDERS = 1500


def choose_cards(
    scores: Floats,
    history: History,
    count: int,
    allowed: Mask,
    showing: Rows,
    content: Content,
) -> Rows:
    """`count` allowed films that are neither answered nor `showing`, the best question first."""
    kinds, series, leanings = content.kinds, content.series, find_leanings(content.kinds, history)
    asked = np.concatenate(
        (history.films, history.seen, history.dismissed, history.unseen, showing)
    )
    films = best(scores, films_left(allowed, asked), count + CONTENDERS)
    profiles, labels, members = kinds.profiles(films), series.labels[films], leanings.members(films)
    scores = scores[films] - TASTE_LIFT * shunned(kinds, history, films)
    scores -= SEQUEL_DROP * series.too_early(history.films, films)
    scores -= ASKED_SERIES_DROP * series.shared_with(asked, films)
    scores -= SIMILARITY_DROP * np.square(profiles @ kinds.profiles(np.sort(showing)).T).sum(axis=1)
    to_taste = leanings.members(showing).sum(axis=1)
    chosen = []
    for _ in range(min(count, len(films))):
        needs = leanings.strengths * (1 - to_taste / TASTE_CARDS)
        choice = int(np.argmax(scores + TASTE_LIFT * strongest(needs, members)))
        chosen.append(choice)
        to_taste += members[:, choice]
        scores -= SIMILARITY_DROP * np.square(profiles @ profiles[choice])
        scores[labels == labels[choice]] -= ASKED_SERIES_DROP
        scores[choice] = -np.inf
    return films[chosen]
