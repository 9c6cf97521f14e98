"""The discovery test: does a list bring films that the person hadn't seen, and later loved?

Five ratings from a held-out person's first days are revealed, and the picks come from films older
than the year in which they came. "Seen" is a floor, as people don't rate all that they have seen.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ratefive_models.data import DUD_STARS, LOVED_STARS, Floats, History, Mask, Ratings, Rows
from ratefive_models.evaluation import five_ratings
from ratefive_models.evaluation.five_ratings import PICKS, REVEALED, Judgement
from ratefive_models.familiarity import first_days
from ratefive_models.pipeline import Recommender
from ratefive_models.ranking.steering import Tilt
from ratefive_models.topk import best, films_left

FEWEST_EARLY, FEWEST_FOUND = 10, 5

Picker = Callable[[History, Mask], Rows]


@dataclass(frozen=True)
class Trial:
    person: int
    year: int  # in which they came
    revealed: History
    early: Rows  # all the films of their first days
    later: History

    def allowed(self, years: Floats) -> Mask:
        return (years > 0) & (years < self.year)


@dataclass(frozen=True)
class Outcome(Judgement):
    """Its loved picks and duds are among the later ratings."""

    seen: int


@dataclass(frozen=True)
class Summary:
    seen: float  # a list, as are the next two
    found: float
    duds: float
    variety: int
    found_error: float


def draw_trials(ratings: Ratings, people: Iterable[int], rng: np.random.Generator) -> list[Trial]:
    """One for each of `people` who has enough ratings from their first days, and after them."""
    chosen = np.fromiter(people, np.int32)
    theirs, trials = ratings.of_people(chosen), []
    is_early, came = first_days(theirs)
    for place, person in enumerate(chosen.tolist()):
        own, early = theirs.history(place), is_early[slice(*theirs.starts[place : place + 2])]
        later = History(own.films[~early], own.stars[~early])
        if early.sum() >= FEWEST_EARLY and np.sum(later.stars >= LOVED_STARS) >= FEWEST_FOUND:
            told = rng.choice(np.flatnonzero(early), REVEALED, replace=False)
            revealed = History(own.films[told], own.stars[told])
            trials.append(Trial(person, int(came[place]), revealed, own.films[early], later))
    return trials


def judge(picker: Picker, trial: Trial, years: Floats) -> Outcome:
    films = picker(trial.revealed, trial.allowed(years))
    stars = trial.later.stars[np.isin(trial.later.films, films)]
    found, duds = int(np.sum(stars >= LOVED_STARS)), int(np.sum(stars <= DUD_STARS))
    return Outcome(trial.person, films, found, duds, int(np.isin(films, trial.early).sum()))


def summarise(outcomes: Sequence[Outcome]) -> Summary:
    later, seen = five_ratings.summarise(outcomes), np.mean([each.seen for each in outcomes])
    return Summary(float(seen), later.loved, later.duds, later.variety, later.loved_error)


def as_served(recommender: Recommender, *, new_to_me: bool = True, gems: float = 0.0) -> Picker:
    return lambda history, allowed: recommender.choose(
        recommender.query(history), PICKS, allowed, tilt=Tilt(gems, new_to_me)
    )[0]


def by_score(score: Callable[[History], Floats]) -> Picker:
    return lambda history, allowed: best(score(history), films_left(allowed, history.films), PICKS)


def chart(lovers: Floats) -> Picker:
    return by_score(lambda _: lovers)
