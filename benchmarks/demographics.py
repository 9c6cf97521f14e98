"""What age, gender and occupation gain for people with few ratings.

    python -m benchmarks.demographics

A fifth of ML-1M's people are held out at a time. Each reveals a few ratings at random, and is
served with and without their profile, however many ratings they have. Intervals are 95%, of the
paired difference. `--tuning` uses ML-100K, on which the settings were chosen.
"""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np

from benchmarks import data, ours, people
from benchmarks.five_ratings import ERRORS_IN_95
from ratefive_models.evaluation import five_ratings, holdout
from ratefive_models.evaluation.five_ratings import Trial
from ratefive_models.features import demographics
from ratefive_models.pipeline import Recommender

LENGTHS = (0, 1, 5, 10, 20)


def scores(recommender: Recommender, trial: Trial) -> tuple[float, int]:
    """The mean squared error of the hidden stars, and the loved picks."""
    errors = recommender.predict(trial.revealed, trial.hidden.films) - trial.hidden.stars
    return np.square(errors).mean(), five_ratings.judge(
        five_ratings.as_served(recommender), trial
    ).loved


def run(data_set: data.DataSet) -> dict[int, list[tuple[float, ...]]]:
    """For each length, a row for each person: their scores without the profile, then with it."""
    rows, rng = defaultdict(list), np.random.default_rng(0)
    for held_out in people.folds(data_set):
        recommender = ours.trained(data_set, holdout.without(data_set.ratings, held_out))
        for length in LENGTHS:
            for trial in five_ratings.draw_trials(data_set.ratings, held_out.tolist(), length, rng):
                told = replace(trial.revealed, groups=data_set.groups[trial.person])
                with_profile = scores(recommender, replace(trial, revealed=told))
                rows[length].append((*scores(recommender, trial), *with_profile))
    return rows


def gain(differences: np.ndarray, digits: int) -> str:
    error = differences.std(ddof=1) / len(differences) ** 0.5
    return f"{differences.mean():+.{digits}f} ± {ERRORS_IN_95 * error:.{digits}f}"


def main() -> None:
    demographics.MOST_RATINGS_FOR_STARS = demographics.MOST_RATINGS_FOR_PICKS = max(LENGTHS)
    data_set = data.hundred_thousand() if "--tuning" in sys.argv else data.one_million()
    print("| Ratings | People | RMSE without | Change with | Loved of five without | Change with |")
    print("|---" * 6 + "|")
    for length, rows in run(data_set).items():
        squares, loved, squares_with, loved_with = np.array(rows).T
        rmse = squares.mean() ** 0.5
        changes = (squares_with - squares) / (rmse + squares_with.mean() ** 0.5)
        print(
            f"| {length} | {len(rows):,} | {rmse:.4f} | {gain(changes, 4)} "
            f"| {loved.mean():.3f} | {gain(loved_with - loved, 3)} |"
        )


if __name__ == "__main__":
    main()
