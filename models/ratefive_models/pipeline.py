"""From one person's history to their picks, in stages.

rows    = candidates(query, allowed)      the films worth scoring
columns = features.score(query, rows)     what each model says about them
scores  = ranker.score(columns)
chosen  = rerank(scores, rows)            series and variety
reasons = explain(query, chosen)
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ratefive_models.content import Content
from ratefive_models.data import Floats, History, Mask, Rows, no_rows
from ratefive_models.elicitation.cards import choose_cards
from ratefive_models.elicitation.questions import Questions
from ratefive_models.features import Features
from ratefive_models.features.interface import Columns, Query
from ratefive_models.ranking.explain import explain
from ratefive_models.ranking.leanings import find_leanings
from ratefive_models.ranking.ranker import Ranker
from ratefive_models.ranking.rerank import rerank, sequel_drops
from ratefive_models.ranking.steering import away_from, towards_gems
from ratefive_models.topk import films_left

# Names the layout of a Recommender's parts. Raise it when a field changes, or one is added
# that is not optional.
FORMAT = 9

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
    """Everything that a snapshot serves."""

    content: Content
    features: Features
    ranker: Ranker
    questions: Questions

    def picks(
        self, history: History, count: int, allowed: Mask, keeping: Rows = _NONE, gems: float = 0.0
    ) -> list[Pick]:
        """The best `count` allowed films that are new to the person, or all that are left.

        Those of `keeping` that are still good picks come first, in their order. `gems` runs from
        -1, for crowd-pleasers, to 1, for hidden gems.
        """
        query, kinds, series = self.query(history), self.content.kinds, self.content.series
        leanings = find_leanings(kinds, history)
        rows = np.arange(len(allowed), dtype=np.int32)
        columns = self.features.score(query, rows)
        scores = self._scores(query, rows, columns, gems) - sequel_drops(history, rows, series)
        left = films_left(allowed, history.films, history.seen, history.dismissed)
        chosen = left[
            rerank(scores[left], left, count, keeping=keeping, leanings=leanings, series=series)
        ]
        columns = {name: column[chosen] for name, column in columns.items()}
        reasons = explain(query, rows[chosen], columns, self.features, self.ranker, kinds)
        return list(map(Pick, rows[chosen].tolist(), columns["stars"].tolist(), reasons))

    def group_picks(
        self, histories: Sequence[History], count: int, allowed: Mask, gems: float = 0.0
    ) -> list[GroupPick]:
        """Up to `count` films that are new to all of a group, and that none of them would hate."""
        if not histories:
            return []
        series, leanings = self.content.series, find_leanings(self.content.kinds, *histories)
        rows = np.arange(len(allowed), dtype=np.int32)
        scores, stars = np.empty((2, len(histories), len(rows)), np.float32)
        for person, query in enumerate(map(self.query, histories)):
            columns = self.features.score(query, rows)
            scores[person] = self._scores(query, rows, columns, gems)
            scores[person] -= sequel_drops(query.history, rows, series)
            stars[person] = columns["stars"]
        answered = (each for own in histories for each in (own.films, own.seen, own.dismissed))
        bearable = (stars.min(axis=0) >= BEARABLE_STARS) & (leanings.shunned(rows) < PLAIN_DISLIKE)
        rows = films_left(allowed & bearable, *answered)
        # A mean of log odds: a film that one person is cool about loses more than it gains.
        scores, stars = scores[:, rows].mean(axis=0), stars[:, rows]
        chosen = rerank(scores, rows, count, keeping=_NONE, leanings=leanings, series=series)
        return [GroupPick(int(rows[each]), tuple(stars[:, each].tolist())) for each in chosen]

    def appeal(self, history: History) -> Floats:
        """About the log odds that the person loves each film, shape (films,)."""
        query, rows = self.query(history), np.arange(len(self.content.audience), dtype=np.int32)
        return self._scores(query, rows, self.features.score(query, rows), gems=0)

    def predict(self, history: History, films: Rows) -> Floats:
        return self.features.stars.score(self.query(history), films)["stars"]

    def predict_unknown_film(self, history: History) -> float:
        """What the person would give the films that we know least about, on average."""
        audience = self.content.audience
        obscure = np.flatnonzero(audience == audience.min()).astype(np.int32)
        return float(self.predict(history, obscure).mean(dtype=np.float64))

    def cards(self, history: History, count: int, allowed: Mask, showing: Rows) -> Rows:
        """Films to offer for rating, apart from those answered and those `showing` now."""
        scores = self.questions.scores(history, self.features.kindred)
        return choose_cards(scores, history, count, allowed, showing, self.content)

    def query(self, history: History) -> Query:
        order = np.argsort(history.films)  # sums of floats depend on their order; picks must not
        history = replace(history, films=history.films[order], stars=history.stars[order])
        return Query(history, self.content.cold_start.in_history(history))

    def _scores(self, query: Query, rows: Rows, columns: Columns, gems: float) -> Floats:
        history = query.history
        scores = self.content.cold_start.in_scores(self.ranker.score(columns, len(history.films)))
        scores += towards_gems(
            gems, columns["audience"], columns["stars"], self.features.popularity.log_audience.max()
        )
        return scores + away_from(history.dismissed, rows, self.content)
