"""The five-rating test, through the product's own training and serving.

    python -m benchmarks.five_ratings [--data NAME ...] [--revealed N ...] [--seeds N]

People are split into five folds. Each fold is picked for by a model trained on the other four,
and every method sees the same draws. Fixed settings were tuned on the starter data and on every
fifth person of ML-1M, who are therefore never tested here.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from rich.console import Console
from rich.table import Table

from benchmarks import data
from ratefive_models import evaluation, holdout
from ratefive_models.data import Ratings, Rows
from ratefive_models.evaluation import PICKS, Outcome, Picker
from ratefive_models.recommender import Recommender
from ratefive_models.training import TrainingData, TrainingSettings, train

DATA_SETS = {"small": data.latest_small, "1m": data.one_million, "starter": data.starter}
FOLDS = 5
DRAWS_EACH = 2
ML_1M_TESTED = 600  # as many people as the small data sets have, so that variety compares
CHART = "Most-liked"

Outcomes = dict[tuple[int, str], list[Outcome]]  # by ratings revealed and method


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", nargs="+", choices=DATA_SETS, default=["small", "1m"])
    parser.add_argument("--revealed", nargs="+", type=int, default=[5])
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    for name in options.data:
        data_set = DATA_SETS[name]()
        started = time.perf_counter()
        runs = [run(data_set, options.revealed, seed) for seed in range(options.seeds)]
        title = f"{data_set.name}, {options.seeds} seeds, {time.perf_counter() - started:.0f} s"
        Console().print(report(title, runs))


def run(data_set: data.DataSet, lengths: Sequence[int], seed: int) -> Outcomes:
    rng = np.random.default_rng(seed)
    outcomes: Outcomes = defaultdict(list)
    for held_out, tested in folds(data_set, rng):
        pickers = methods(data_set, holdout.without(data_set.ratings, held_out))
        for length in lengths:
            people = np.repeat(tested, DRAWS_EACH).tolist()
            for trial in evaluation.draw_trials(data_set.ratings, people, length, rng):
                for name, picker in pickers.items():
                    outcomes[length, name].append(evaluation.judge(picker, trial))
    return outcomes


def folds(data_set: data.DataSet, rng: np.random.Generator) -> list[tuple[Rows, Rows]]:
    """Who is held out of each fit, and who of them is tested."""
    people = rng.permutation(data_set.ratings.person_count).astype(np.int32)
    groups = np.array_split(people, FOLDS)
    if data_set.name == "ML-1M":
        return [(groups[0], groups[0][groups[0] % 5 != 4][:ML_1M_TESTED])]
    return [(group, group) for group in groups]


def methods(data_set: data.DataSet, ratings: Ratings) -> dict[str, Picker]:
    recommender = trained(data_set, ratings)
    everything = np.ones(ratings.film_count, np.bool_)
    films = np.arange(ratings.film_count, dtype=np.int32)
    return {
        "Rate Five": lambda history: np.array(
            [pick.film for pick in recommender.picks(history, PICKS, everything)], np.int32
        ),
        CHART: evaluation.most_liked(ratings),
        "Predicted stars": evaluation.by_score(lambda history: recommender.predict(history, films)),
    }


def trained(data_set: data.DataSet, ratings: Ratings) -> Recommender:
    no_visitors = Ratings.from_triples([], [], [], person_count=0, film_count=ratings.film_count)
    keys = np.arange(ratings.person_count), np.arange(ratings.film_count)
    training_data = TrainingData(ratings, no_visitors, data_set.films, *keys)
    return train(training_data, TrainingSettings(), lambda stage, done: None).recommender


def report(title: str, runs: Sequence[Outcomes]) -> Table:
    columns = "Ratings", "Method", "Lists", "Loved of 5", "× chart", "Duds", "Variety"
    table = Table(*columns, title=title)

    def means(length: int, method: str) -> tuple[float, float, float]:
        summaries = [evaluation.summarise(outcomes[length, method]) for outcomes in runs]
        return tuple(np.mean([(one.loved, one.duds, one.variety) for one in summaries], axis=0))

    for length, method in runs[0]:
        loved, duds, variety = means(length, method)
        ratio = loved / means(length, CHART)[0]
        figures = f"{loved:.3f}", f"{ratio:.3f}", f"{duds:.3f}", f"{variety:.0f}"
        table.add_row(str(length), method, str(len(runs[0][length, method])), *figures)
    return table


if __name__ == "__main__":
    main()
