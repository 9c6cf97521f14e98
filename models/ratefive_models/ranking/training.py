"""Trains the ranker from held-out people: reveal some ratings, and see what else they loved."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from ratefive_models.candidates import candidates
from ratefive_models.data import DUD_STARS, LOVED_STARS, Floats, Mask, Rows
from ratefive_models.evaluation.five_ratings import PICKS, Trial
from ratefive_models.features import STARTING_WEIGHTS
from ratefive_models.pipeline import Recommender
from ratefive_models.ranking.ranker import LENGTHS, Ranker
from ratefive_models.ranking.rerank import sequel_drops
from ratefive_models.topk import union

# An example keeps the likeliest films, where picks are decided, and a sample of the rest,
# so that the ranker also holds for the obscure films that a filter may leave.
LIKELIEST, SAMPLED, DEEPEST = 120, 40, 2400
# With fewer people than this, learning would follow their quirks.
FEWEST_PEOPLE = 25
# Holds weights near those for the next shorter history, unless many examples say otherwise.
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
class Example:
    """One trial, cut down to what training needs."""

    person: int
    revealed: int  # how many ratings
    films: Rows  # (shortlist,)
    table: Floats  # (columns, shortlist)
    stars: Floats  # (shortlist,) what the person gave, or else NaN
    chart_duds: int


def untrained() -> Ranker:
    return _ranker([np.array([*STARTING_WEIGHTS.values()])] * len(LENGTHS))


def make_example(
    trial: Trial, recommender: Recommender, allowed: Mask, chart_duds: int = 0
) -> Example:
    query, features = recommender.query(trial.revealed), recommender.features
    history, left = query.history, allowed.copy()
    left[history.films] = False
    by_fame = features.popularity.order[left[features.popularity.order]][:DEEPEST]
    rows = candidates(
        query, features, left, 2 * SAMPLED, lambda own: np.empty((0, len(own)), np.bool_)
    )
    rows = union((rows, by_fame[:: DEEPEST // SAMPLED]), len(left))
    columns = features.score(query, rows)
    scores = recommender.ranker.score(columns, len(history.films))
    order = np.argsort(
        sequel_drops(history, rows, recommender.content.series) - scores, kind="stable"
    )
    if len(order) > LIKELIEST + SAMPLED:
        sampled = np.linspace(LIKELIEST, len(order) - 1, SAMPLED).astype(np.intp)
        order = np.concatenate((order[:LIKELIEST], order[sampled]))
    films, stars = rows[order], np.full(len(left), np.nan, np.float32)
    stars[trial.hidden.films] = trial.hidden.stars
    table = np.array([columns[name] for name in STARTING_WEIGHTS])[:, order]
    return Example(trial.person, len(history.films), films, table, stars[films], chart_duds)


def fit_ranker(examples: Sequence[Example]) -> Ranker:
    loving = weights = untrained().weights[0]
    rows = []
    for length in LENGTHS:
        own = [each for each in examples if each.revealed == length]
        if len({each.person for each in own}) >= FEWEST_PEOPLE:
            table = np.stack([each.table for each in own], axis=1)
            stars = np.stack([each.stars for each in own])
            loving = fit_choices(table, stars >= LOVED_STARS, loving)
            weights = _keep_promises(own, table, loving)
        rows.append(weights)
    return _ranker(rows)


def _ranker(weights: Sequence[Floats]) -> Ranker:
    return Ranker(list(STARTING_WEIGHTS), np.stack(weights, dtype=np.float32))


def fit_choices(table: Floats, chosen: Mask, prior: Floats) -> Floats:
    """The weights under which the `chosen` films stand out most in their examples.

    A conditional logit (McFadden, 1974) by Newton's method, with `table` of shape (table,
    examples, shortlist) and `chosen` of shape (examples, shortlist).
    """
    # By the root, so that people who rate thousands of films do not drown out the rest.
    votes = (chosen / np.sqrt(chosen.sum(axis=1, keepdims=True).clip(1))).astype(np.float32)
    weights = prior
    for _ in range(NEWTON_STEPS):
        chances = softmax(np.tensordot(weights, table, axes=1), axis=1)
        centred = (table - (table * chances).sum(axis=2, keepdims=True)).reshape(len(prior), -1)
        expected = (chances * votes.sum(axis=1, keepdims=True)).ravel()
        slope = centred @ votes.ravel() - STIFFNESS * (weights - prior)
        curvature = (centred * expected) @ centred.T + STIFFNESS * np.eye(len(prior))
        step = np.linalg.solve(curvature, slope)
        # Far from the answer a full step overshoots, so none may move the scores by more than 1.
        reach = np.sqrt(np.square(step @ centred) @ expected / max(expected.sum(), 1))
        weights = (weights + step / max(reach, 1)).astype(np.float32)
    return weights


def _keep_promises(examples: Sequence[Example], table: Floats, loving: Floats) -> Floats:
    films = np.stack([example.films for example in examples])
    duds = np.stack([example.stars <= DUD_STARS for example in examples])
    most_duds = MOST_DUDS * sum(example.chart_duds for example in examples)
    columns = dict(zip(STARTING_WEIGHTS, table, strict=True))
    scores = _ranker([loving] * len(LENGTHS)).score(columns, examples[0].revealed)
    lists = np.arange(len(examples))[:, None]
    for caution in CAUTIONS:
        cautious = scores - caution * columns["dud_chance"]
        for discount in FAME_DISCOUNTS:
            turned = cautious - discount * columns["audience"]
            picked = lists, np.argpartition(turned, -PICKS, axis=1)[:, -PICKS:]
            if len(np.unique(films[picked])) >= LEAST_VARIETY * len(examples):
                break
        if duds[picked].sum() <= most_duds:
            break
    turns = {"dud_chance": caution, "audience": discount}
    return loving - np.array([turns.get(name, 0) for name in columns], np.float32)
