"""Everything that a snapshot serves: stars, picks, cards and similar titles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ratefive_models.content.series import Series
from ratefive_models.content.similar import SimilarTitles
from ratefive_models.data import LIKED_STARS, Floats, History, Mask, Rows, no_rows
from ratefive_models.elicitation.cards import choose_cards
from ratefive_models.elicitation.questions import Deck
from ratefive_models.features.kinds import Leanings
from ratefive_models.features.signals import Reading, Signal, Signals
from ratefive_models.ranking.ranker import Blend, score
from ratefive_models.ranking.rerank import rank, sequel_drops
from ratefive_models.ranking.steering import away_from, towards_gems
from ratefive_models.topk import best

# Names the layout of a Recommender's parts. Raise it when a field changes, or one is added
# that is not optional.
FORMAT = 8

MOST_REASONS = 3
# A film that did less than this share of what the first reason did is not worth naming.
WEAKEST_REASON = 0.3
# A film of quite other genres reads as no reason, unless it did this share of all that was done.
UNLIKE_REASON = 0.6
# A group is offered no film that one of them is predicted fewer stars for, or whose kind one of
# them dislikes this plainly. Stricter leaves a group with a hard-to-please friend fewer films.
BEARABLE_STARS, PLAIN_DISLIKE = 2.75, 0.5

_NONE = no_rows()


@dataclass(frozen=True)
class Pick:
    film: int
    predicted_stars: float
    because: tuple[int, ...]  # the person's own liked films that did most for it


@dataclass(frozen=True)
class GroupPick:
    film: int
    predicted_stars: tuple[float, ...]  # one for each person, in the group's order


@dataclass(frozen=True)
class Recommender:
    audience: NDArray[np.int32]  # (films,) how many of the data set's people rated each
    signals: Signals
    blend: Blend
    series: Series
    similar: SimilarTitles
    deck: Deck

    def predict(self, history: History, films: Rows) -> Floats:
        return self.signals.stars.predict(self.signals.taste(_in_order(history)), films)

    def predict_unknown_film(self, history: History) -> float:
        """What the person would give the films that we know least about, on average."""
        obscure = np.flatnonzero(self.audience == self.audience.min()).astype(np.int32)
        return float(self.predict(history, obscure).mean(dtype=np.float64))

    def picks(
        self, history: History, count: int, allowed: Mask, keeping: Rows = _NONE, gems: float = 0.0
    ) -> list[Pick]:
        """The best `count` allowed films that are new to the person, or all that are left.

        Those of `keeping` that may still be picked come first, in their order. `gems` runs from
        -1, for crowd-pleasers, to 1, for hidden gems.
        """
        history = _in_order(history)
        reading, kinds = self.signals.read(history), self.signals.kinds
        scores = self._scores(reading, gems) - sequel_drops(history, self.series)
        films = self._rank(scores, history, count, allowed, keeping, kinds.leanings(history))
        weights = self.blend.weights_for(len(history.films))
        contributions = self.signals.contributions(reading, films, weights)
        unlike = kinds.unlike(films, history.films)
        return [
            Pick(int(film), float(reading.table[Signal.STARS, film]), _reasons(history, *own))
            for film, *own in zip(films, contributions, unlike, strict=True)
        ]

    def appeal(self, history: History) -> Floats:
        """About the log odds that the person loves each film, shape (films,). They rank picks."""
        return self._scores(self.signals.read(_in_order(history)), gems=0)

    def group_picks(
        self,
        histories: Sequence[History],
        count: int,
        allowed: Mask,
        keeping: Rows = _NONE,
        gems: float = 0.0,
    ) -> list[GroupPick]:
        """Up to `count` films that are new to all of a group, and that none of them would hate."""
        if not histories:
            return []
        scores = np.zeros(len(allowed), np.float32)
        leanings = self.signals.kinds.leanings(*histories)
        allowed = allowed & (leanings.shunned < PLAIN_DISLIKE)
        stars, answered = [], []
        for history in map(_in_order, histories):
            reading = self.signals.read(history)
            # A mean of log odds: a film that one person is cool about loses more than it gains.
            scores += self._scores(reading, gems) / len(histories)
            scores -= sequel_drops(history, self.series) / len(histories)
            stars.append(reading.table[Signal.STARS].copy())
            allowed &= stars[-1] >= BEARABLE_STARS
            answered += [history.films, history.seen, history.dismissed]
        group = History(_NONE, np.empty(0, np.float32), seen=np.concatenate(answered))
        return [
            GroupPick(int(film), tuple(float(own[film]) for own in stars))
            for film in self._rank(scores, group, count, allowed, keeping, leanings)
        ]

    def cards(self, history: History, count: int, allowed: Mask, showing: Rows) -> Rows:
        """Films to offer for rating, apart from those answered and those `showing` now."""
        return choose_cards(
            self.deck.merits(history, self.signals.kindred),
            history,
            count,
            allowed,
            showing=showing,
            kinds=self.signals.kinds,
            series=self.series,
        )

    def _scores(self, reading: Reading, gems: float) -> Floats:
        history = reading.history
        blended = score(reading.table, self.blend.weights_for(len(history.films)))
        blended = self.signals.stand_ins.in_scores(blended) + towards_gems(reading.table, gems)
        return blended + away_from(history.dismissed, self.signals.kinds, self.series)

    def _rank(
        self,
        scores: Floats,
        history: History,
        count: int,
        allowed: Mask,
        keeping: Rows,
        leanings: Leanings,
    ) -> Rows:
        return rank(
            scores, history, count, allowed, keeping=keeping, leanings=leanings, series=self.series
        )


def _in_order(history: History) -> History:
    """Sums of floats depend on their order, and the picks must not."""
    order = np.argsort(history.films)
    return replace(history, films=history.films[order], stars=history.stars[order])


def _reasons(history: History, contributions: Floats, unlike: Mask) -> tuple[int, ...]:
    helped = contributions.clip(0) * (history.stars >= LIKED_STARS)
    enough = np.where(unlike, UNLIKE_REASON * helped.sum(), WEAKEST_REASON * helped.max(initial=0))
    helpers = np.flatnonzero(helped > enough).astype(np.int32)
    return tuple(history.films[best(helped, helpers, MOST_REASONS)].tolist())
