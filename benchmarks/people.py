"""Who tunes and who is tested. Nobody does both.

The tuning for ml-latest-small is done on the starter data, an earlier release. Three people are in
both, and they are not tested. In ML-1M every fifth person tunes. In the recent ratings, those whose
number divides by 5 are held out and tested, and a fifth of the others tune.
"""

import numpy as np

from benchmarks.data import DataSet
from ratefive_models.data import Rows
from ratefive_models.evaluation.five_ratings import Trial, draw_trials

FOLDS = 5
TESTED = 600  # in ML-1M: about as many as ml-latest-small has, so that variety compares
RECENT_TESTED = 1500
# Rows of ml-latest-small: users 222, 265 and 448, whose ratings and their times are those of the
# starter's 522, 533 and 624.
ALSO_IN_THE_STARTER = (221, 264, 447)
DRAWS_EACH = {5: 2, 20: 1, 100: 1, 500: 1}  # by how many ratings are revealed


def tuning_people(data_set: DataSet) -> Rows:
    if data_set.name == "recent-ratings":
        return _every_fifth(data_set, first_number=1)[:RECENT_TESTED]
    # The starter data has so few people that it needs a larger share of them.
    step = 5 if data_set.name == "ML-1M" else 3
    return np.arange(step - 1, data_set.ratings.person_count, step, dtype=np.int32)


def folds(data_set: DataSet) -> list[Rows]:
    if data_set.name == "recent-ratings":
        return [_every_fifth(data_set, first_number=5)]
    everyone = np.random.default_rng(0).permutation(data_set.ratings.person_count)
    return np.array_split(everyone.astype(np.int32), FOLDS)


def tested(data_set: DataSet, fold: int) -> dict[int, Rows]:
    """Who of a fold is tested under each seed. ML-1M is large enough for a fold to each seed."""
    held_out = folds(data_set)[fold]
    if data_set.name == "recent-ratings":
        return {0: held_out[:RECENT_TESTED]}
    if data_set.name == "ML-1M":
        return {fold: held_out[~np.isin(held_out, tuning_people(data_set))][:TESTED]}
    return dict.fromkeys(range(FOLDS), held_out[~np.isin(held_out, ALSO_IN_THE_STARTER)])


def draws(data_set: DataSet, people: Rows, seed: int) -> dict[int, list[Trial]]:
    rng = np.random.default_rng(seed)
    draws_each = {5: 1} if data_set.name == "recent-ratings" else DRAWS_EACH
    return {
        length: draw_trials(data_set.ratings, np.repeat(people, each).tolist(), length, rng)
        for length, each in draws_each.items()
    }


def _every_fifth(data_set: DataSet, first_number: int) -> Rows:
    return np.arange(first_number - 1, data_set.ratings.person_count, 5, dtype=np.int32)
