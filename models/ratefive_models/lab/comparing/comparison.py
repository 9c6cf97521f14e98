"""Runs methods side by side, on the same splits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple

import numpy as np

from ratefive_models.data import OnStage, TrainingData
from ratefive_models.errors import DivergedError, UnfitDataError
from ratefive_models.lab.comparing.results import TOP, Comparison, MethodResult, Scores
from ratefive_models.lab.comparing.scoring import Measured, measure
from ratefive_models.lab.comparing.splits import Split
from ratefive_models.lab.methods.interface import Fitted
from ratefive_models.lab.methods.table import MOST_PEOPLE

# A top ten scores every film. This many pairs covers everyone in ML-1M.
MOST_PAIRS = 25_000_000


def compare(
    methods: Mapping[str, Callable[[TrainingData], Fitted]],
    splits: Sequence[Split],
    beta: float,
    on_progress: OnStage,
) -> Comparison:
    ratings = splits[0].known.ratings
    listed = min(ratings.person_count, MOST_PAIRS // ratings.film_count, *MOST_PEOPLE.values())
    results, top_tens, left_out = [], [], {}
    for place, (name, method) in enumerate(methods.items()):
        people = min(ratings.person_count, MOST_PEOPLE.get(name, ratings.person_count))
        folds = []
        try:
            for fold, split in enumerate(splits):
                done = place * len(splits) + fold
                report = _part(on_progress, f"Scoring {name}", done, len(methods) * len(splits))
                report(0)
                own = split.first(people)
                folds.append(measure(method, own, listed=listed, beta=beta, on_progress=report))
        except (UnfitDataError, DivergedError) as error:
            left_out[name] = str(error)
            continue
        sampled = f"To fit in memory, it learns from and is scored on {people:,} people only. "
        results.append(_over_folds(name, sampled * (people < ratings.person_count), folds))
        top_tens.append(folds[0].top_tens)
    return Comparison(results, left_out, np.array(top_tens, np.int32).reshape(-1, listed, TOP))


def _part(on_progress: OnStage, stage: str, done: int, total: int) -> Callable[[float], None]:
    return lambda share: on_progress(stage, (done + share) / total)


def _over_folds(name: str, note: str, folds: list[Measured]) -> MethodResult:
    columns = zip(*(astuple(fold.scores) for fold in folds), strict=True)
    means = [None if None in column else float(np.mean(column)) for column in columns]
    return MethodResult(
        name,
        (note + folds[0].note).strip(),
        Scores(*means),  # type: ignore[arg-type]  # only the optional ones can be None
        [fold.scores.rmse for fold in folds],
        folds[0].shapes,
    )
