"""From one person's history to their picks, in stages.

    rows    = candidates(query, allowed)      a few hundred films, from cheap sources
    columns = features.score(query, rows)     what each model says about them
    scores  = ranker.score(columns)
    chosen  = rerank(scores, rows)            series and variety
    reasons = explain(query, chosen)

Each stage has a folder or a module of its own.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit, logit

from ratefive_models.candidates import candidates
from ratefive_models.content import Content
from ratefive_models.data import Floats, History, Mask, Rows, no_rows
from ratefive_models.elicitation.cards import choose_cards
from ratefive_models.elicitation.questions import Questions, fit_questions
from ratefive_models.familiarity import Familiarity, seen_log_odds
from ratefive_models.features import Features
from ratefive_models.features.interface import Columns, Query
from ratefive_models.ranking.explain import Influence, explain
from ratefive_models.ranking.leanings import Leanings, find_leanings, shunned
from ratefive_models.ranking.ranker import Ranker
from ratefive_models.ranking.rerank import SEQUEL_DROP, rerank, sequel_drops
from ratefive_models.ranking.steering import (
    NO_TILT,
    Tilt,
    away_from,
    is_hidden,
    towards_gems,
    towards_moods,
)
from ratefive_models.topk import best, films_left, union

# Names the layout of a Recommender's parts. Raise it when a field changes, or one is added
# that is not optional. Also when content, a feature or the ranker is learned in another way, as a
# retrain may keep them.
FORMAT = 12

# A group is offered no film that one of them is predicted fewer stars for, or whose kind one of
# them dislikes this plainly. Stricter leaves a group with a hard-to-please friend fewer films.
BEARABLE_STARS, PLAIN_DISLIKE = 2.75, 0.5

# Favourites come from so many of the best-known films, if the chance that they were seen is this.
FAMOUS_FILMS, PROBABLY_SEEN = 200, 0.2
# Films that are less likely than this to have been seen get a share of the shortlist.
PROBABLY_UNSEEN = 0.08
SAMPLE_OF_OTHERS = 200  # of the films that could take the place of those that rest

_NONE = no_rows()


@dataclass(frozen=True)
class Pick:
    film: int
    predicted_stars: float
    influences: tuple[Influence, ...]  # the person's own ratings that did most for it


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
    familiarity: Familiarity
    questions: Questions

    def picks(
        self,
        query: Query,
        count: int,
        allowed: Mask,
        keeping: Rows = _NONE,
        tilt: Tilt = NO_TILT,
    ) -> list[Pick]:
        """The best `count` allowed films that are new to the person, or all that are left.

        Those of `keeping` that are still good picks come first, in their order.
        """
        films, columns = self.choose(query, count, allowed, keeping, tilt)
        reasons = explain(query, films, columns, self.features, self.ranker)
        return list(map(Pick, films.tolist(), columns["stars"].tolist(), reasons))

    def without(self, history: History, count: int, allowed: Mask, resting: Rows) -> Mask:
        """`allowed` less `resting`, of which the first stay in as far as `count` picks need."""
        left = _new_to([history], allowed)
        resting = resting[left[resting]]
        left[resting] = False
        # Sequels to unseen films don't count as others. A sample shows if there are enough.
        others, series = films_left(left)[: count + SAMPLE_OF_OTHERS], self.content.series
        in_turn = np.count_nonzero(sequel_drops(history, others, series) < SEQUEL_DROP)
        left[resting[: max(0, count - in_turn)]] = True
        return left

    def pick(self, history: History, film: int, against_below: float) -> Pick:
        """Any one film. Below `against_below` stars, its influences are those that lowered it."""
        query, rows = self.query(history), np.array([film], np.int32)
        columns = self.features.score(query, rows)
        stars = float(columns["stars"][0])
        against = stars < against_below
        [reasons] = explain(query, rows, columns, self.features, self.ranker, against=against)
        return Pick(film, stars, reasons)

    def choose(
        self,
        query: Query,
        count: int,
        allowed: Mask,
        keeping: Rows = _NONE,
        tilt: Tilt = NO_TILT,
    ) -> tuple[Rows, Columns]:
        """The picks' films and their features, without reasons."""
        history, series = query.history, self.content.series
        leanings = find_leanings(self.content.kinds, history)
        rows = self._candidates(query, _new_to([history], allowed), count, leanings, tilt)
        columns = self.features.score(query, rows)
        scores = self._scores(query, rows, columns, tilt) - sequel_drops(history, rows, series)
        chosen = rerank(scores, rows, count, keeping=keeping, leanings=leanings, series=series)
        return rows[chosen], {name: column[chosen] for name, column in columns.items()}

    def group_picks(
        self,
        histories: Sequence[History],
        count: int,
        allowed: Mask,
        tilt: Tilt = NO_TILT,
    ) -> list[GroupPick]:
        """Up to `count` films that are new to all of a group, and that none of them would hate."""
        if not histories:
            return []
        series, leanings = self.content.series, find_leanings(self.content.kinds, *histories)
        queries, left = list(map(self.query, histories)), _new_to(histories, allowed)
        shortlists = [self._candidates(query, left, count, leanings, tilt) for query in queries]
        rows, scores, stars = self._bearable(queries, union(shortlists, len(left)), tilt)
        if len(rows) < count:  # their tastes are far apart, so look further
            rows, scores, stars = self._bearable(queries, films_left(left), tilt)
        chosen = rerank(scores, rows, count, keeping=_NONE, leanings=leanings, series=series)
        return [GroupPick(int(rows[each]), tuple(stars[:, each].tolist())) for each in chosen]

    def favourites(
        self, query: Query, count: int, allowed: Mask, moods: Collection[str] = ()
    ) -> Rows:
        """Up to `count` films that the person has probably seen and loved, but not told us of."""
        history = query.history
        left = films_left(_new_to([history], allowed))
        rows = best(query.once(self._usual_log_odds), left, FAMOUS_FILMS)
        columns = self.features.score(query, rows)
        chances = expit(self._seen_log_odds(query, rows, columns))
        scores = self._scores(query, rows, columns, Tilt(moods=moods))
        scores += np.log(chances.clip(PROBABLY_SEEN))
        likely = (chances >= PROBABLY_SEEN) & (columns["stars"] >= BEARABLE_STARS)
        likely &= sequel_drops(history, rows, self.content.series) == 0
        return rows[best(scores, np.flatnonzero(likely).astype(np.int32), count)]

    def appeal(self, history: History) -> Floats:
        """About the log odds that the person loves each film, shape (films,)."""
        query, rows = self.query(history), np.arange(len(self.content.audience), dtype=np.int32)
        return self._scores(query, rows, self.features.score(query, rows), NO_TILT)

    def predict(self, history: History, films: Rows) -> Floats:
        return self.features.stars.score(self.query(history), films)["stars"]

    def predict_unknown_film(self, history: History) -> float:
        """What the person would give the films that we know least about, on average."""
        audience = self.content.audience
        obscure = np.flatnonzero(audience == audience.min()).astype(np.int32)
        return float(self.predict(history, obscure).mean(dtype=np.float64))

    def cards(self, history: History, count: int, allowed: Mask, showing: Rows) -> Rows:
        """Films to offer for rating, apart from those answered and those `showing` now."""
        scores = self.questions.scores(history, self.features.kindred, self.content)
        return choose_cards(scores, history, count, allowed, showing, self.content)

    def query(self, history: History) -> Query:
        order = np.argsort(history.films)  # sums of floats depend on their order; picks must not
        return Query(replace(history, films=history.films[order], stars=history.stars[order]))

    def with_content(self, content: Content, rows: Rows) -> Self:
        """For new facts about the films, or more films. `rows` has each one's row until now."""
        features = self.features.for_films(rows, content)
        familiarity = self.familiarity.for_films(rows, content)
        return type(self)(
            content, features, self.ranker, familiarity, fit_questions(features.kindred)
        )

    def _candidates(
        self, query: Query, left: Mask, count: int, leanings: Leanings, tilt: Tilt
    ) -> Rows:
        today = query.once(self.features.graded.today)

        def niches(rows: Rows) -> Mask:
            tastes = leanings.members(rows)
            if tilt.moods:
                strongest = towards_moods(tilt.moods, self.content.moods, rows) > 0
                tastes = np.vstack((tastes, strongest))
            if tilt.gems > 0:
                unknown = is_hidden(tilt.gems, self.content.grades, today, rows)
            elif tilt.novelty:
                unknown = query.once(self._usual_log_odds)[rows] < float(logit(PROBABLY_UNSEEN))
            else:
                return tastes
            return np.vstack((tastes, unknown, tastes & unknown))

        return candidates(query, self.features, left, count, niches)

    def _scores(self, query: Query, rows: Rows, columns: Columns, tilt: Tilt) -> Floats:
        history, today = query.history, query.once(self.features.graded.today)
        scores = self.ranker.score(columns, len(history.films))
        if tilt.gems:
            scores += towards_gems(tilt.gems, self.content, today, rows, columns["stars"])
        if tilt.moods:
            scores += towards_moods(tilt.moods, self.content.moods, rows)
        if tilt.novelty:
            seen = self._seen_log_odds(query, rows, columns)
            fame = self.content.grades.fame(today, rows)
            scores += tilt.novelty * self.familiarity.towards_new(seen, today, rows, fame)
        return scores + away_from(history.dismissed, rows, self.content)

    def _usual_log_odds(self, query: Query) -> Floats:
        return self.familiarity.usual_log_odds(
            query.history, query.once(self.features.graded.today)
        )

    def _seen_log_odds(self, query: Query, rows: Rows, columns: Columns) -> Floats:
        usual, viewers = query.once(self._usual_log_odds)[rows], len(self.features.kindred.lengths)
        return seen_log_odds(query.history, rows, usual, columns, self.content.series, viewers)

    def _bearable(
        self, queries: Sequence[Query], rows: Rows, tilt: Tilt
    ) -> tuple[Rows, Floats, Floats]:
        """The rows that nobody would hate, with the group's scores and each person's stars."""
        scores, stars = np.empty((2, len(queries), len(rows)), np.float32)
        for person, query in enumerate(queries):
            columns = self.features.score(query, rows)
            scores[person] = self._scores(query, rows, columns, tilt)
            scores[person] -= sequel_drops(query.history, rows, self.content.series)
            stars[person] = columns["stars"]
        dislikes = np.max([shunned(self.content.kinds, q.history, rows) for q in queries], axis=0)
        kept = (stars.min(axis=0) >= BEARABLE_STARS) & (dislikes < PLAIN_DISLIKE)
        # A mean of log odds: a film that one person is cool about loses more than it gains.
        return rows[kept], scores[:, kept].mean(axis=0), stars[:, kept]


def _new_to(histories: Sequence[History], allowed: Mask) -> Mask:
    left = allowed.copy()
    for own in histories:
        left[own.films] = left[own.seen] = left[own.dismissed] = False
    return left
