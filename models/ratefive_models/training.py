"""One training run: hold people out, score and learn the blend on them, then fit on everyone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from ratefive_models.biases import item_means
from ratefive_models.content.cold_start import StandIns, find_stand_ins
from ratefive_models.content.series import Series, find_series
from ratefive_models.content.similar import SimilarTitles
from ratefive_models.content.tfidf import fit_similar
from ratefive_models.data import Description, OnProgress, OnStage, Ratings, Rows, TrainingData
from ratefive_models.elicitation.questions import fit_deck
from ratefive_models.evaluation import holdout
from ratefive_models.evaluation.five_ratings import (
    PICKS,
    REVEALED,
    Picker,
    Trial,
    as_served,
    draw_trials,
    judge,
    most_liked,
    summarise,
)
from ratefive_models.features.kinds import Kinds, find_kinds
from ratefive_models.features.signals import Signals
from ratefive_models.features.svdpp.model import StarModel
from ratefive_models.features.svdpp.training import SvdppSettings, fit_stars
from ratefive_models.features.training import fit_signals, with_demographics
from ratefive_models.pipeline import Recommender
from ratefive_models.ranking.ranker import LENGTHS
from ratefive_models.ranking.training import Lesson, fit_blend, make_lesson
from ratefive_models.visitors import heard

# For each of the blend's lengths of history. More steadies the blend, and takes longer.
TRIALS = (1000, 240, 160, 60)
# Further draws from one person's ratings teach little that is new.
MOST_TRIALS_EACH = 4
# More narrows the error of the five-rating test, and takes longer.
TESTED_PEOPLE = 800
# How long the stages take beside each other, on data so large that one asks how long is left.
FINDING, FITTING, BLENDING, TESTING = 2, 11, 4, 3

Step = TypeVar("Step")
# Takes everyone's ratings, and how many people come before the visitors, whose ratings are private.
FitStars = Callable[[Ratings, int, Sequence[Description], OnProgress], StarModel]


@dataclass(frozen=True)
class TrainingSettings:
    stars: SvdppSettings = field(default_factory=SvdppSettings)
    engine: FitStars | None = None  # fits the star model in place of SVD++


@dataclass(frozen=True)
class Trained:
    """A score is left out when the data is too small to measure it.

    The stars have "rmse" and "baseline_rmse". The five-rating test has "loved", its standard error
    "loved_error" and "duds", beside most-liked's "chart_loved" and "chart_duds".
    """

    recommender: Recommender
    scores: dict[str, float]
    held_out: str  # two runs' scores can be compared when this is equal


def train(data: TrainingData, settings: TrainingSettings, on_progress: OnStage) -> Trained:
    """`on_progress` gets the stage in plain words and the share done; it may raise to cancel."""
    groups = holdout.choose_folds(data.ratings, data.person_keys)
    stages = _Stages(
        on_progress, total=FINDING + len(groups) * (FITTING + BLENDING) + TESTING + FITTING
    )

    stages.begin("Finding similar titles and series", FINDING)
    run = _Run.of(data, settings)

    folds: list[_Fold] = []
    lessons: list[Lesson] = []
    for people in groups:
        fold = run.hold_out(people, stages.begin("Learning with some people held out", FITTING))
        trials = _trials(data.ratings, people, len(groups))
        for trial in _reporting(trials, stages.begin("Learning what makes a good pick", BLENDING)):
            lessons.append(make_lesson(trial, fold.signals, run.series, fold.chart))
        folds.append(fold)

    scores = holdout.root_mean_squares([own for fold in folds for own in fold.errors])
    scores |= run.five_rating_test(folds, lessons, stages.begin("Testing the picks", TESTING))

    signals = run.fit(data.ratings, stages.begin("Learning from everyone", FITTING))
    signals = with_demographics(signals, data)
    held_out = holdout.fingerprint(data.ratings, groups, data.person_keys, data.film_keys)
    return Trained(run.recommender(signals, lessons), scores, held_out)


@dataclass(frozen=True)
class _Fold:
    """Some people, and what was learned without them."""

    people: Rows
    signals: Signals
    chart: Picker
    errors: list[holdout.Errors]


@dataclass(frozen=True)
class _Run:
    """What the fits of one run share."""

    data: TrainingData
    settings: TrainingSettings
    audience: NDArray[np.int32]
    kinds: Kinds
    series: Series
    similar: SimilarTitles
    stand_ins: StandIns

    @classmethod
    def of(cls, data: TrainingData, settings: TrainingSettings) -> Self:
        films = data.films
        audience = data.ratings.audience()
        kinds, series = find_kinds(films, audience), find_series(films, audience)
        similar = fit_similar(films, data.ratings)
        return cls(
            data, settings, audience, kinds, series, similar, find_stand_ins(similar, audience)
        )

    def fit(self, ratings: Ratings, on_progress: OnProgress) -> Signals:
        everyone = _joined(ratings, heard(self.data.visitor_ratings, self.audience))
        if engine := self.settings.engine:
            stars = engine(everyone, ratings.person_count, self.data.films, on_progress)
        else:
            stars = fit_stars(everyone, self.data.films, self.settings.stars, on_progress)
        stars = self.stand_ins.in_stars(stars, everyone)
        return fit_signals(ratings, self.data.person_keys, stars, self.kinds, self.stand_ins)

    def recommender(self, signals: Signals, lessons: list[Lesson]) -> Recommender:
        blend, deck = fit_blend(lessons), fit_deck(signals.kindred)
        return Recommender(self.audience, signals, blend, self.series, self.similar, deck)

    def hold_out(self, people: Rows, on_progress: OnProgress) -> _Fold:
        data = self.data
        others = holdout.without(data.ratings, people)
        signals = self.fit(others, on_progress)
        examiner = holdout.Examiner(signals.stars, item_means(others), data.film_keys)
        errors = [examiner.errors(data.ratings.history(p), data.person_keys[p]) for p in people]
        return _Fold(people, signals, most_liked(others), errors)

    def five_rating_test(
        self, folds: list[_Fold], lessons: list[Lesson], on_progress: OnProgress
    ) -> dict[str, float]:
        """Each half of a fold is tested with a blend that their own lessons had no part in."""
        rng = np.random.default_rng(0)
        tests: list[tuple[Trial, Picker, Picker]] = []
        for fold in folds:
            for half in np.array_split(fold.people, 2):
                tested = set(half.tolist())
                others = [x for x in lessons if x.revealed == REVEALED and x.person not in tested]
                picker = as_served(self.recommender(fold.signals, others))
                people = half[: TESTED_PEOPLE // (2 * len(folds))].tolist()
                trials = draw_trials(self.data.ratings, people, REVEALED, rng)
                tests += [(trial, picker, fold.chart) for trial in trials]
        if len(tests) < 2:  # one person gives no standard error
            return {}
        ours = summarise(
            [judge(picker, trial) for trial, picker, _ in _reporting(tests, on_progress)]
        )
        theirs = summarise([judge(chart, trial) for trial, _, chart in tests])
        return {
            "loved": ours.loved,
            "loved_error": ours.loved_error,
            "duds": ours.duds,
            "chart_loved": theirs.loved,
            "chart_duds": theirs.duds,
        }


@dataclass
class _Stages:
    """Gives each stage its share of the whole run's progress."""

    on_progress: OnStage
    total: int
    begun: int = 0

    def begin(self, name: str, length: int) -> OnProgress:
        before = self.begun
        self.begun += length
        self.on_progress(name, before / self.total)
        return lambda done: self.on_progress(name, (before + done * length) / self.total)


def _reporting(steps: Sequence[Step], on_progress: OnProgress) -> Iterator[Step]:
    for done, step in enumerate(steps, start=1):
        yield step
        on_progress(done / len(steps))


def _trials(ratings: Ratings, people: Rows, fold_count: int) -> list[Trial]:
    rng = np.random.default_rng(0)
    rating_counts = ratings.lengths()[people]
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
