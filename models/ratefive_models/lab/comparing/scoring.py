"""Fits one method on one split, and measures it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn import metrics

from ratefive_models.data import LIKED_STARS, Floats, Mask, OnProgress, Rows, TrainingData
from ratefive_models.lab.comparing.results import TOP, Scores, Shapes
from ratefive_models.lab.comparing.splits import Split
from ratefive_models.lab.methods.interface import Fitted
from ratefive_models.topk import NO_FILM, best, films_left

POINTS_ON_A_CURVE, QUANTILES = 60, 80


@dataclass(frozen=True)
class Measured:
    note: str
    scores: Scores
    shapes: Shapes
    top_tens: Rows  # (listed people, TOP)


def measure(
    method: Callable[[TrainingData], Fitted],
    split: Split,
    *,
    listed: int,
    beta: float,
    on_progress: OnProgress,
) -> Measured:
    """The first `listed` people get a top ten."""
    started = time.perf_counter()
    fitted = method(split.known)
    fitted_at = time.perf_counter()
    stars = split.guessed_stars(fitted.stars)
    predicted_at = time.perf_counter()

    truth, liked = split.hidden.stars, split.hidden.stars >= LIKED_STARS
    confidence = split.guessed(fitted.liking) if fitted.liking else stars
    guessed = confidence >= (0.5 if fitted.liking else LIKED_STARS)
    has_both = liked.any() and not liked.all()
    top_tens = _top_tens(fitted, split, listed, on_progress)
    top_precision, top_recall = _hit_rates(top_tens, split)
    picks, known = top_tens[top_tens != NO_FILM], split.known.ratings
    scores = Scores(
        rmse=float(metrics.root_mean_squared_error(truth, stars)),
        mae=float(metrics.mean_absolute_error(truth, stars)),
        accuracy=float(metrics.accuracy_score(liked, guessed)),
        precision=float(metrics.precision_score(liked, guessed, zero_division=0)),
        recall=float(metrics.recall_score(liked, guessed, zero_division=0)),
        f1=float(metrics.f1_score(liked, guessed, zero_division=0)),
        f_beta=float(metrics.fbeta_score(liked, guessed, beta=beta, zero_division=0)),
        auc=float(metrics.roc_auc_score(liked, confidence)) if has_both else None,
        top_precision=top_precision,
        top_recall=top_recall,
        popularity=float(known.audience()[picks].mean() / known.person_count)
        if len(picks)
        else None,
        variety=len(np.unique(picks)),
        fit_seconds=fitted_at - started,
        predict_seconds=predicted_at - fitted_at,
    )
    shapes = Shapes(
        *(_roc_curve(liked, confidence) if has_both else ([], [])),
        confusion=metrics.confusion_matrix(liked, guessed, labels=[False, True]).tolist(),
        guesses_by_stars=_guesses_by_stars(truth, stars),
    )
    return Measured(fitted.note, scores, shapes, top_tens)


def _top_tens(fitted: Fitted, split: Split, listed: int, on_progress: OnProgress) -> Rows:
    """From the films that have known ratings, and that the person has none for."""
    known = split.known.ratings
    rated = known.audience() > 0
    lists = np.full((listed, TOP), NO_FILM, np.int32)
    for person in range(listed):
        allowed = rated.copy()
        allowed[known.history(person).films] = False
        if allowed.any():
            chosen = (fitted.choose or partial(_most_stars, fitted))(person, TOP, allowed)
            lists[person, : len(chosen)] = chosen
        on_progress(person / listed)
    return lists


def _most_stars(fitted: Fitted, person: int, count: int, allowed: Mask) -> Rows:
    films = films_left(allowed)
    return films[best(fitted.stars(person, films), np.arange(len(films), dtype=np.int32), count)]


def _hit_rates(top_tens: Rows, split: Split) -> tuple[float | None, float | None]:
    """Precision and recall, as means over the people who have a hidden like."""
    likes = split.hidden.only(split.hidden.stars >= LIKED_STARS).first(len(top_tens))
    if not (people := np.flatnonzero(likes.lengths()).tolist()):
        return None, None
    hits = np.array([np.isin(top_tens[each], likes.history(each).films).sum() for each in people])
    return float(hits.mean() / TOP), float(np.mean(hits / likes.lengths()[people]))


def _roc_curve(liked: Mask, confidence: Floats) -> tuple[list[float], list[float]]:
    false_alarms, hits, _ = metrics.roc_curve(liked, confidence)
    kept = np.unique(np.linspace(0, len(hits) - 1, POINTS_ON_A_CURVE, dtype=int))
    return false_alarms[kept].round(4).tolist(), hits[kept].round(4).tolist()


def _guesses_by_stars(truth: Floats, guesses: Floats) -> dict[float, list[float]]:
    given, shares = np.rint(2 * truth) / 2, (np.arange(QUANTILES) + 0.5) / QUANTILES
    return {
        stars: np.quantile(guesses[given == stars], shares).round(2).tolist()
        for stars in np.unique(given).tolist()
    }
