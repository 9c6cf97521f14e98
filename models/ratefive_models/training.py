"""One training run: hold people out, train the ranker and test on them, then fit on everyone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from ratefive_models.biases import item_means
from ratefive_models.content import Content
from ratefive_models.content.cold_start import find_cold_start
from ratefive_models.content.grades import find_grades
from ratefive_models.content.kinds import find_kinds
from ratefive_models.content.mood_model import infer_moods
from ratefive_models.content.series import find_series
from ratefive_models.content.tfidf import RatingSummary, Terms, fit_similar
from ratefive_models.content.traits import find_traits
from ratefive_models.data import Description, OnProgress, OnStage, Ratings, Rows, TrainingData
from ratefive_models.elicitation.questions import fit_questions
from ratefive_models.evaluation import discovery, holdout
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
from ratefive_models.familiarity import USUAL_DROP, Familiarity
from ratefive_models.features import Features
from ratefive_models.features.panel import Panel
from ratefive_models.pipeline import Recommender
from ratefive_models.ranking.ranker import LENGTHS, Ranker, RankingFit
from ratefive_models.ranking.training import Example, fit_ranker, make_example, untrained
from ratefive_models.star_fits import StarFit, TrainingSettings, star_fits

# For each of the ranker's lengths of history. More steadies the ranker, and takes longer.
TRIALS = (1000, 240, 160, 60)
# Further draws from one person's ratings teach little that is new.
MOST_TRIALS_EACH = 4
# More narrows the error of the five-rating test, and takes longer.
TESTED_PEOPLE = 800
DISCOVERY_TRIALS, FEWEST_DISCOVERY_TRIALS = 240, 40
# The drop for films that were probably seen is set so that this many of five picks were seen. That
# number falls with about this power of the drop.
SEEN_TARGET, SEEN_ELASTICITY, DROP_LIMITS = 1.25, 0.67, (2.0, 12.0)
# How long the stages take beside each other, on data so large that one asks how long is left.
FINDING, FITTING, RANKING, TESTING = 2, 11, 4, 3

Step = TypeVar("Step")


@dataclass(frozen=True)
class Trained:
    """A score is left out when the data is too small to measure it.

    The stars have "rmse" and "baseline_rmse". The five-rating test has "loved", its standard error
    "loved_error" and "duds", beside most-liked's "chart_loved" and "chart_duds". The
    discovery test has "seen", "found" and "found_error", beside "chart_seen" and "chart_found".
    """

    recommender: Recommender
    scores: dict[str, float]
    ranking: RankingFit
    held_out: str  # two runs' scores can be compared when this is equal


def train(
    data: TrainingData,
    settings: TrainingSettings,
    on_progress: OnStage,
    content: Content | None = None,
    ranking: RankingFit | None = None,
) -> Trained:
    """`on_progress` may raise to cancel. `content` and `ranking` are an earlier run's to keep."""
    groups = holdout.choose_folds(data.ratings, data.person_keys)
    for_each_fold = FITTING if ranking else FITTING + RANKING
    stages = _Stages(on_progress, total=FINDING + len(groups) * for_each_fold + TESTING + FITTING)

    with star_fits(data, groups, settings) as (*fold_fits, final_fit):
        stages.begin("Finding similar titles and series", FINDING)
        run = _Run(data, content or fit_content(data.films, RatingSummary.of(data.ratings)))

        folds: list[_Fold] = []
        examples: list[Example] = []
        for people, fit in zip(groups, fold_fits, strict=True):
            stars = fit(stages.begin("Learning with some people held out", FITTING))
            folds.append(fold := run.hold_out(people, stars))
            if not ranking:
                progress = stages.begin("Learning what makes a good pick", RANKING)
                examples += run.examples(fold, len(groups), progress)

        progress = stages.begin("Testing the picks", TESTING)
        ranking = ranking or run.fit_ranking(folds, examples)
        scores = holdout.root_mean_squares([own for fold in folds for own in fold.errors])
        scores |= run.five_rating_test(folds, ranking, progress)
        scores |= run.discovery_test(folds, ranking.ranker, ranking.drop)
        recommender = run.fit(data, final_fit(stages.begin("Learning from everyone", FITTING)))
    held_out = holdout.fingerprint(data.ratings, groups, data.person_keys, data.film_keys)
    return Trained(_finished(recommender, ranking.ranker, ranking.drop), scores, ranking, held_out)


def with_facts(recommender: Recommender, films: Sequence[Description], rows: Rows) -> Recommender:
    """Takes in new facts and new films, in seconds. `rows` has each film's row so far, or -1."""
    old, is_known = recommender.content, rows >= 0
    # A new film starts as a copy of the rated film that we know least about.
    obscure = np.where(old.audience > 0, old.audience, np.inf).argmin()
    rows = np.where(is_known, rows, obscure).astype(np.int32)
    viewers = old.similar.viewers[rows] * is_known[:, None]
    summary = RatingSummary(old.audience[rows] * is_known, viewers, old.similar.item_means[rows])
    return recommender.with_content(fit_content(films, summary), rows)


def fit_content(films: Sequence[Description], summary: RatingSummary) -> Content:
    audience, grades = summary.audience, find_grades(films, summary.audience)
    renown = grades.renown()
    series = find_series(films, audience)
    terms = Terms.of(films, series)
    moods = infer_moods(films, terms, summary)
    similar = fit_similar(films, terms, moods, summary, renown)
    cold_start = find_cold_start(films, audience, similar, grades)
    means = np.where(
        cold_start.closest != np.arange(len(films)),
        cold_start.fill(similar.item_means),
        similar.item_means,
    )
    similar = replace(similar, viewers=cold_start.fill(similar.viewers), item_means=means)
    kinds, traits = find_kinds(films, renown), find_traits(films, renown)
    return Content(audience, grades, kinds, traits, moods, series, similar, cold_start)


@dataclass(frozen=True)
class _Fold:
    """Some people, and what was learned without them."""

    people: Rows
    recommender: Recommender
    chart: Picker
    errors: list[holdout.Errors]


@dataclass(frozen=True)
class _Run:
    """What the fits of one run share."""

    data: TrainingData
    content: Content

    def fit(self, data: TrainingData, stars: StarFit) -> Recommender:
        """Everything but the ranker, which learns from people whom the features haven't met."""
        panel = Panel.of(data, self.content, *stars)
        features, familiarity = Features.fit(panel), Familiarity.fit(panel.ratings, self.content)
        questions = fit_questions(features.kindred)
        return Recommender(self.content, features, untrained(), familiarity, questions)

    def hold_out(self, people: Rows, stars: StarFit) -> _Fold:
        data = self.data
        others = holdout.without(data.ratings, people)
        no_groups = [()] * len(data.groups)  # no trial has any
        recommender = self.fit(replace(data, ratings=others, groups=no_groups), stars)
        model = recommender.features.stars.model
        examiner = holdout.Examiner(model, item_means(others), data.film_keys)
        errors = [examiner.errors(data.ratings.history(p), data.person_keys[p]) for p in people]
        return _Fold(people, recommender, most_liked(others), errors)

    def examples(self, fold: _Fold, fold_count: int, on_progress: OnProgress) -> list[Example]:
        trials, rated = (
            _trials(self.data.ratings, fold.people, fold_count),
            self.content.audience > 0,
        )
        return [
            make_example(trial, fold.recommender, rated, judge(fold.chart, trial).duds)
            for trial in _reporting(trials, on_progress)
        ]

    def fit_ranking(self, folds: list[_Fold], examples: list[Example]) -> RankingFit:
        ranker, short = fit_ranker(examples), [x for x in examples if x.revealed == REVEALED]
        halves = [set(half.tolist()) for _, half in _halves(folds)]
        for_tests = [fit_ranker([x for x in short if x.person not in half]) for half in halves]
        seen = self.discovery_test(folds, ranker, USUAL_DROP).get("seen", SEEN_TARGET)
        drop = np.clip(USUAL_DROP * (seen / SEEN_TARGET) ** (1 / SEEN_ELASTICITY), *DROP_LIMITS)
        return RankingFit(ranker, np.array([each.weights for each in for_tests]), float(drop))

    def five_rating_test(
        self, folds: list[_Fold], ranking: RankingFit, on_progress: OnProgress
    ) -> dict[str, float]:
        """Each half of a fold is tested with a ranker that learned nothing from them."""
        rng = np.random.default_rng(0)
        tests: list[tuple[Trial, Picker, Picker]] = []
        for (fold, half), weights in zip(_halves(folds), ranking.test_weights, strict=True):
            ranker = replace(ranking.ranker, weights=weights)
            picker = as_served(replace(fold.recommender, ranker=ranker))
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

    def discovery_test(self, folds: list[_Fold], ranker: Ranker, drop: float) -> dict[str, float]:
        """It needs ratings' times."""
        ratings, years = self.data.ratings, self.content.similar.years
        rng, trials = np.random.default_rng(0), []
        for fold in folds:
            twice = np.tile(fold.people[:TESTED_PEOPLE], 2)
            trials.append(
                discovery.draw_trials(ratings, twice, rng)[: DISCOVERY_TRIALS // len(folds)]
            )
        if sum(map(len, trials)) < FEWEST_DISCOVERY_TRIALS:
            return {}

        def test(pickers: Iterable[discovery.Picker]) -> discovery.Summary:
            pairs = zip(pickers, trials, strict=True)
            return discovery.summarise(
                [discovery.judge(p, t, years) for p, own in pairs for t in own]
            )

        ours = test(discovery.as_served(_finished(f.recommender, ranker, drop)) for f in folds)
        theirs = test(discovery.chart(f.recommender.features.popularity.log_lovers) for f in folds)
        return {
            "seen": ours.seen,
            "found": ours.found,
            "found_error": ours.found_error,
            "chart_seen": theirs.seen,
            "chart_found": theirs.found,
        }


def _halves(folds: list[_Fold]) -> list[tuple[_Fold, Rows]]:
    return [(fold, half) for fold in folds for half in np.array_split(fold.people, 2)]


def _finished(recommender: Recommender, ranker: Ranker, drop: float) -> Recommender:
    familiarity = replace(recommender.familiarity, drop=drop)
    return replace(recommender, ranker=ranker, familiarity=familiarity)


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
