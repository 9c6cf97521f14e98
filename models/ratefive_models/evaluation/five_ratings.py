"""The five-rating test: reveal a few of a held-out person's ratings, and judge the picks.

A pick is loved or a dud by the stars that the person really gave it. The test cannot see a good
pick that they never rated, so it favours famous films: read variety beside it.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ratefive_models.data import DUD_STARS, LOVED_STARS, Floats, History, Ratings, Rows
from ratefive_models.pipeline import Recommender
from ratefive_models.topk import best, films_left

REVEALED = 5
PICKS = 5

Picker = Callable[[History], Rows]


@dataclass(frozen=True)
class Trial:
    """One person's ratings, parted into what a method is told and what it is judged by."""

    person: int
    revealed: History
    hidden: History


@dataclass(frozen=True)
class Judgement:
    """What became of one list."""

    person: int
    films: Rows
    loved: int
    duds: int


@dataclass(frozen=True)
class Summary:
    loved: float  # a list
    duds: float  # a list
    variety: int  # different films over all lists
    loved_error: float  # the standard error of `loved`


def draw_trials(
    ratings: Ratings, people: Iterable[int], revealed: int, rng: np.random.Generator
) -> list[Trial]:
    """One trial for each of `people` who has enough ratings left to fill a list."""
    trials = []
    for person in people:
        own = ratings.history(person)
        if len(own.films) >= revealed + PICKS:
            parts = np.split(rng.permutation(len(own.films)), [revealed])
            trials.append(Trial(person, *(History(own.films[p], own.stars[p]) for p in parts)))
    return trials


def judge(picker: Picker, trial: Trial) -> Judgement:
    films = picker(trial.revealed)
    stars = trial.hidden.stars[np.isin(trial.hidden.films, films)]
    return Judgement(
        trial.person, films, int(np.sum(stars >= LOVED_STARS)), int(np.sum(stars <= DUD_STARS))
    )


def summarise(outcomes: Sequence[Judgement]) -> Summary:
    return Summary(
        loved=float(np.mean([outcome.loved for outcome in outcomes])),
        duds=float(np.mean([outcome.duds for outcome in outcomes])),
        variety=len(np.unique(np.concatenate([outcome.films for outcome in outcomes]))),
        loved_error=standard_error(outcomes, [outcome.loved for outcome in outcomes]),
    )


def standard_error(outcomes: Sequence[Judgement], figures: Sequence[float]) -> float:
    """Of the mean of a figure for each outcome. One person's lists are not independent."""
    _, people = np.unique([outcome.person for outcome in outcomes], return_inverse=True)
    deviations = np.bincount(people, np.array(figures) - np.mean(figures))
    small_sample = len(deviations) / max(len(deviations) - 1, 1)
    return float(np.sqrt(small_sample * np.sum(np.square(deviations))) / len(figures))


def as_served(recommender: Recommender) -> Picker:
    everything = np.ones(len(recommender.content.audience), np.bool_)
    return lambda history: recommender.choose(recommender.query(history), PICKS, everything)[0]


def by_score(score: Callable[[History], Floats | NDArray[np.int64]]) -> Picker:
    """Picks the unrated films that score highest, with no other rule."""

    def pick(history: History) -> Rows:
        scores = score(history)
        return best(scores, films_left(np.ones(len(scores), np.bool_), history.films), PICKS)

    return pick


def most_liked(ratings: Ratings) -> Picker:
    """The chart to beat: everyone gets the films that the most people loved."""
    lovers = ratings.lovers()
    return by_score(lambda _: lovers)
