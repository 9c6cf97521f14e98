"""Learns the blend from held-out people: reveal some ratings, and see what else they loved."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from ratefive_models.content.series import Series
from ratefive_models.data import DUD_STARS, LOVED_STARS, Floats, Mask, Rows
from ratefive_models.evaluation.five_ratings import PICKS, Picker, Trial, judge
from ratefive_models.features.signals import Signal, Signals
from ratefive_models.ranking.ranker import LENGTHS, STARTING_WEIGHTS, Blend, score
from ratefive_models.ranking.rerank import sequel_drops
from ratefive_models.topk import best, films_left

# A lesson keeps the likeliest films, where picks are decided, and a thinning sample of the rest,
# so that the blend also holds for the obscure films that a filter may leave.
LIKELIEST, SAMPLED, DEEPEST = 120, 40, 2400
# With fewer people than this, learning would follow their quirks.
FEWEST_PEOPLE = 25
# Holds weights near those for the next shorter history, unless many lessons say otherwise.
STIFFNESS = 10.0
NEWTON_STEPS = 8

# Two dials are turned only as far as it takes to keep two promises, as each costs loved picks:
# fewer duds than the most-liked chart, and lists that differ from person to person.
# The first notch of each costs next to nothing, so they start there.
CAUTIONS = np.linspace(1, 7, 7)  # taken off the weight of the chance of a dud
MOST_DUDS = 0.95  # as a share of the chart's
FAME_DISCOUNTS = np.linspace(0.1, 0.35, 11)  # taken off the weight of the audience
LEAST_VARIETY = 0.34  # different films for each list


@dataclass(frozen=True)
class Lesson:
    """One trial, cut down to what learning needs."""

    person: int
    revealed: int  # how many ratings
    films: Rows  # (shortlist,)
    signals: Floats  # (signals, shortlist)
    stars: Floats  # (shortlist,) what the person gave, or else NaN
    chart_duds: int


def make_lesson(trial: Trial, signals: Signals, series: Series, chart: Picker) -> Lesson:
    history = trial.revealed
    table = signals.read(history).table
    merit = score(table, STARTING_WEIGHTS) - sequel_drops(history, series)
    films = films_left(np.ones(len(merit), np.bool_), history.films)
    films = best(merit, films, DEEPEST)
    if len(films) > LIKELIEST + SAMPLED:
        sampled = np.geomspace(LIKELIEST, len(films) - 1, SAMPLED).astype(np.intp)
        films = np.concatenate((films[:LIKELIEST], films[sampled]))
    stars = np.full(len(merit), np.nan, np.float32)
    stars[trial.hidden.films] = trial.hidden.stars
    duds = judge(chart, trial).duds
    return Lesson(trial.person, len(history.films), films, table[:, films], stars[films], duds)


def fit_blend(lessons: Sequence[Lesson]) -> Blend:
    loving = weights = STARTING_WEIGHTS
    rows = []
    for length in LENGTHS:
        own = [lesson for lesson in lessons if lesson.revealed == length]
        if len({lesson.person for lesson in own}) >= FEWEST_PEOPLE:
            signals = np.stack([lesson.signals for lesson in own], axis=1)
            stars = np.stack([lesson.stars for lesson in own])
            loving = fit_choices(signals, stars >= LOVED_STARS, loving)
            weights = _keep_promises(own, signals, loving)
        rows.append(weights)
    return Blend(np.stack(rows, dtype=np.float32))


def fit_choices(signals: Floats, chosen: Mask, prior: Floats) -> Floats:
    """The weights under which the `chosen` films stand out most in their lessons.

    A conditional logit (McFadden, 1974) by Newton's method, with `signals` of shape (signals,
    lessons, shortlist) and `chosen` of shape (lessons, shortlist).
    """
    # By the root, so that people who rate thousands of films do not drown out the rest.
    votes = (chosen / np.sqrt(chosen.sum(axis=1, keepdims=True).clip(1))).astype(np.float32)
    weights = prior
    for _ in range(NEWTON_STEPS):
        chances = softmax(np.tensordot(weights, signals, axes=1), axis=1)
        centred = (signals - (signals * chances).sum(axis=2, keepdims=True)).reshape(len(prior), -1)
        expected = (chances * votes.sum(axis=1, keepdims=True)).ravel()
        slope = centred @ votes.ravel() - STIFFNESS * (weights - prior)
        curvature = (centred * expected) @ centred.T + STIFFNESS * np.eye(len(prior))
        step = np.linalg.solve(curvature, slope)
        # Far from the answer a full step overshoots, so none may move the scores by more than 1.
        reach = np.sqrt(np.square(step @ centred) @ expected / max(expected.sum(), 1))
        weights = (weights + step / max(reach, 1)).astype(np.float32)
    return weights


def _keep_promises(lessons: Sequence[Lesson], signals: Floats, loving: Floats) -> Floats:
    films = np.stack([lesson.films for lesson in lessons])
    duds = np.stack([lesson.stars <= DUD_STARS for lesson in lessons])
    most_duds = MOST_DUDS * sum(lesson.chart_duds for lesson in lessons)
    scores, lists = score(signals, loving), np.arange(len(lessons))[:, None]
    for caution in CAUTIONS:
        cautious = scores - caution * signals[Signal.DUD_CHANCE]
        for discount in FAME_DISCOUNTS:
            turned = cautious - discount * signals[Signal.AUDIENCE]
            picked = lists, np.argpartition(turned, -PICKS, axis=1)[:, -PICKS:]
            if len(np.unique(films[picked])) >= LEAST_VARIETY * len(lessons):
                break
        if duds[picked].sum() <= most_duds:
            break
    weights = loving.copy()
    weights[[Signal.DUD_CHANCE, Signal.AUDIENCE]] -= caution, discount
    return weights
