"""The error of the stars that the pages show (film side and fold-in), beside myFM and Surprise.

Run it as `python -m benchmarks.stars`. It takes a few minutes, nearly all of them myFM's.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import myfm
import numpy as np
import surprise
from scipy.sparse import csr_array, csr_matrix, eye_array, hstack
from sklearn.preprocessing import normalize

from benchmarks.data import (
    DataSet,
    latest_small,
    one_in_five,
    one_million,
    reference_split,
    surprise_trainset,
)
from benchmarks.ours import folded_in
from ratefive_models.data import HIGHEST_STARS, LOWEST_STARS, Description, Floats, Mask, Ratings
from ratefive_models.features.svdpp.training import SvdppSettings, fit_stars
from ratefive_models.features.svdpp.traits import trait_matrix
from ratefive_models.surprise_compat import SVDpp

OUR_SEEDS = 5
MYFM_RANK = 16
MYFM_SWEEPS = 150
MYFM_KEPT_SWEEPS = 130


@dataclass(frozen=True)
class Task:
    films: list[Description]
    known: Ratings
    asked: Ratings


# Gives stars for the asked ratings, and the processor seconds that the fit took.
Method = Callable[[Task, int], tuple[Floats, float]]


def served(task: Task, seed: int) -> tuple[Floats, float]:
    start = time.process_time()
    model = fit_stars(task.known, task.films, SvdppSettings(seed=seed), lambda _: None)
    seconds = time.process_time() - start
    return folded_in(model, task.known, task.asked), seconds


def through_surprise(kind: type[surprise.AlgoBase], task: Task, seed: int) -> tuple[Floats, float]:
    trainset, algorithm = surprise_trainset(task.known), kind(random_state=seed)
    start = time.process_time()
    algorithm.fit(trainset)
    seconds = time.process_time() - start
    pairs = zip(task.asked.people().tolist(), task.asked.films.tolist(), strict=True)
    return np.array([algorithm.predict(*pair).est for pair in pairs], np.float32), seconds


def through_myfm(task: Task, seed: int) -> tuple[Floats, float]:
    """Gibbs-sampled SVD++, with implicit terms for both people and films, and our film traits."""
    known = task.known
    shape = (known.person_count, known.film_count)
    rated = csr_array((np.ones(len(known.films)), known.films, known.starts), shape=shape)
    traits = trait_matrix(task.films, known.audience())
    of_people: list[Any] = [eye_array(known.person_count), normalize(rated)]
    of_films: list[Any] = [eye_array(known.film_count), normalize(rated.T), traits]

    def blocks(ratings: Ratings) -> list[myfm.RelationBlock]:
        return [
            myfm.RelationBlock(ratings.people(), csr_matrix(hstack(of_people))),
            myfm.RelationBlock(ratings.films, csr_matrix(hstack(of_films))),
        ]

    model, known_blocks = myfm.MyFMRegressor(MYFM_RANK, random_seed=seed), blocks(known)
    start = time.process_time()
    model.fit(
        None,
        known.stars,
        X_rel=known_blocks,
        n_iter=MYFM_SWEEPS,
        n_kept_samples=MYFM_KEPT_SWEEPS,
        group_shapes=[group.shape[1] for group in of_people + of_films],
    )
    seconds = time.process_time() - start
    return model.predict(None, blocks(task.asked)).clip(LOWEST_STARS, HIGHEST_STARS), seconds


METHODS: list[tuple[str, Method, int]] = [
    ("Rate Five, as served", served, OUR_SEEDS),
    ("myFM", through_myfm, 1),
    ("Plain SVD++, on our kernel", partial(through_surprise, SVDpp), 1),
    ("Surprise's SVD", partial(through_surprise, surprise.SVD), 1),
]


def report(data: DataSet, split: str, held_out: Mask) -> None:
    task = Task(data.films, data.ratings.only(~held_out), data.ratings.only(held_out))
    print(f"\n{data.name}, {split}\n")
    print("| Model | Seeds | Mean RMSE | Worst | Median processor time to fit |")
    print("|---|---|---|---|---|")
    for name, method, seeds in METHODS:
        guesses, seconds = zip(*(method(task, seed) for seed in range(seeds)), strict=True)
        errors = [np.sqrt(np.mean((stars - task.asked.stars) ** 2)) for stars in guesses]
        figures = f"{np.mean(errors):.4f} | {max(errors):.4f} | {np.median(seconds):.1f} s"
        print(f"| {name} | {seeds} | {figures} |", flush=True)


def main() -> None:
    small, large = latest_small(), one_million()
    report(small, "the reference split", reference_split(small.ratings))
    report(large, "80/20 at random", one_in_five(large.ratings))


if __name__ == "__main__":
    main()
