"""One training run: hold people out, score and learn the blend on them, then fit on everyone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ratefive_models import holdout
from ratefive_models.data import Description, OnProgress, Ratings, Rows
from ratefive_models.evaluation import PICKS, Trial, draw_trials, most_liked
from ratefive_models.picks.blend import LENGTHS
from ratefive_models.picks.kinds import Kinds, find_kinds
from ratefive_models.picks.lessons import Lesson, fit_blend, make_lesson
from ratefive_models.picks.series import Series, find_series
from ratefive_models.picks.signals import Signals
from ratefive_models.picks.training import fit_signals
from ratefive_models.recommender import Recommender
from ratefive_models.similar.training import fit_similar
from ratefive_models.svdpp.training import SvdppSettings, fit_stars

# For each of the blend's lengths of history. More steadies the blend, and takes longer.
TRIALS = (1000, 240, 160, 60)
# Further draws from one person's ratings teach little that is new.
MOST_TRIALS_EACH = 4

OnStage = Callable[[str, float], None]


@dataclass(frozen=True)
class TrainingData:
    ratings: Ratings  # the data set's
    visitor_ratings: Ratings  # private: they teach the star model about films, and nothing else
    films: Sequence[Description]
    person_keys: NDArray[np.int64]  # (people,) ids that stay the same from run to run
    film_keys: NDArray[np.int64]  # (films,) likewise


@dataclass(frozen=True)
class TrainingSettings:
    stars: SvdppSettings = field(default_factory=SvdppSettings)


@dataclass(frozen=True)
class Trained:
    recommender: Recommender
    scores: dict[str, float]  # "rmse" and "baseline_rmse", unless nobody could be held out


def train(data: TrainingData, settings: TrainingSettings, on_progress: OnStage) -> Trained:
    """`on_progress` gets the stage in plain words and the share done; it may raise to cancel."""
    folds = holdout.choose_folds(data.ratings, data.person_keys)
    stages = _Stages(on_progress, count=2 * len(folds) + 3)

    stages.begin("Sorting films into genres, eras and series")
    audience = np.bincount(data.ratings.films, minlength=len(data.films)).astype(np.int32)
    run = _Run(data, settings, find_kinds(data.films, audience), find_series(data.films, audience))

    errors: list[holdout.Errors] = []
    lessons: list[Lesson] = []
    for people in folds:
        others = holdout.without(data.ratings, people)
        signals = run.fit(others, stages.begin("Learning with some people held out"))
        report = stages.begin("Testing on the people held out")
        errors += run.examine(signals, others, people)
        lessons += run.study(signals, others, _trials(data.ratings, people, len(folds)), report)
        del others, signals  # the next fit needs the memory

    signals = run.fit(data.ratings, stages.begin("Learning from everyone"))
    report = stages.begin("Finding similar titles")
    similar = fit_similar(data.films, data.ratings)
    recommender = Recommender(audience, signals, fit_blend(lessons), run.series, similar)
    report(1)
    return Trained(recommender, holdout.root_mean_squares(errors))


@dataclass(frozen=True)
class _Run:
    """What the fits of one run share."""

    data: TrainingData
    settings: TrainingSettings
    kinds: Kinds
    series: Series

    def fit(self, ratings: Ratings, on_progress: OnProgress) -> Signals:
        everyone = _joined(ratings, self.data.visitor_ratings)
        stars = fit_stars(everyone, self.data.films, self.settings.stars, on_progress)
        return fit_signals(ratings, self.data.person_keys, stars, self.kinds)

    def examine(self, signals: Signals, others: Ratings, people: Rows) -> list[holdout.Errors]:
        data = self.data
        examiner = holdout.Examiner(signals.stars, holdout.film_averages(others), data.film_keys)
        return [examiner.errors(data.ratings.history(p), data.person_keys[p]) for p in people]

    def study(
        self, signals: Signals, others: Ratings, trials: list[Trial], on_progress: OnProgress
    ) -> list[Lesson]:
        chart = most_liked(others)
        lessons: list[Lesson] = []
        for trial in trials:
            lessons.append(make_lesson(trial, signals, self.series, chart))
            on_progress(len(lessons) / len(trials))
        return lessons


@dataclass
class _Stages:
    """Gives each stage an equal share of the whole run's progress."""

    on_progress: OnStage
    count: int
    begun: int = 0

    def begin(self, name: str) -> OnProgress:
        before = self.begun
        self.begun += 1
        self.on_progress(name, before / self.count)
        return lambda done: self.on_progress(name, (before + done) / self.count)


def _trials(ratings: Ratings, people: Rows, fold_count: int) -> list[Trial]:
    rng = np.random.default_rng(0)
    rating_counts = np.diff(ratings.starts)[people]
    trials = []
    for length, wanted in zip(LENGTHS, TRIALS, strict=True):
        able = rng.permutation(people[rating_counts >= length + PICKS])
        turns = np.tile(able, MOST_TRIALS_EACH)[: wanted // fold_count]
        trials += draw_trials(ratings, turns.tolist(), length, rng)
    return trials


def _joined(first: Ratings, second: Ratings) -> Ratings:
    return Ratings(
        np.concatenate((first.starts, first.starts[-1] + second.starts[1:])),
        np.concatenate((first.films, second.films)),
        np.concatenate((first.stars, second.stars)),
        first.film_count,
    )
