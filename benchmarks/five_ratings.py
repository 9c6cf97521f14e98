"""The five-rating test, through the product's own training and serving, beside its peers.

    python -m benchmarks.five_ratings small 1m recent

Every method is fitted without the people that it is tested on, and all see the same draws.
Intervals are 95%, with people as the independent units.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from benchmarks import data, ours, peers, people
from ratefive_models.data import Ratings
from ratefive_models.evaluation import five_ratings, holdout
from ratefive_models.evaluation.five_ratings import Judgement, Picker

OURS, CHART = "Rate Five", "Most-liked"
ERRORS_IN_95 = 1.96
COLUMNS = "Ratings", "Lists", "Method", "Loved", "× chart", "Behind ours", "Duds", "Variety"

BySeed = dict[int, list[Judgement]]
Results = dict[int, dict[str, BySeed]]  # by ratings revealed, then by method


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="+", choices=data.BY_NAME)
    for name in parser.parse_args().names:
        data_set = data.BY_NAME[name]()
        table = [COLUMNS, ["---"] * len(COLUMNS), *report(run(data_set))]
        print(data_set.name, "", *(f"| {' | '.join(row)} |" for row in table), sep="\n", flush=True)


def run(data_set: data.DataSet) -> Results:
    results: Results = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    folds = people.folds(data_set)
    for fold, held_out in enumerate(folds):
        print(f"{data_set.name}: fold {fold + 1} of {len(folds)}", file=sys.stderr)
        pickers = methods(data_set, holdout.without(data_set.ratings, held_out))
        for seed, tested in people.tested(data_set, fold).items():
            for length, trials in people.draws(data_set, tested, seed).items():
                for name, picker in pickers[length].items():
                    results[length][name][seed] += [five_ratings.judge(picker, t) for t in trials]
    return results


def methods(data_set: data.DataSet, ratings: Ratings) -> dict[int, dict[str, Picker]]:
    """The methods for each length of history."""
    recommender = ours.trained(data_set, ratings)
    stars = recommender.features.stars.model
    for_any_length = {
        OURS: five_ratings.as_served(recommender),
        CHART: five_ratings.most_liked(ratings),
        "SVD++ by stars": five_ratings.by_score(lambda own: stars.predict(stars.fold_in(own))),
    }
    tuned = peers.tuned_peers(data_set.name, ratings)
    return {length: for_any_length | own for length, own in tuned.items()}


def report(results: Results) -> Iterator[list[str]]:
    for length, by_method in results.items():
        pooled = {
            name: [o for own in seeds.values() for o in own] for name, seeds in by_method.items()
        }
        chart = five_ratings.summarise(pooled[CHART])
        for name, outcomes in pooled.items():
            summary = five_ratings.summarise(outcomes)
            gaps = [a.loved - b.loved for a, b in zip(pooled[OURS], outcomes, strict=True)]
            gap = _interval(float(np.mean(gaps)), five_ratings.standard_error(outcomes, gaps))
            variety = np.mean([five_ratings.summarise(o).variety for o in by_method[name].values()])
            yield [
                str(length),
                str(len(outcomes) // len(by_method[name])),
                name,
                _interval(summary.loved, summary.loved_error),
                f"{summary.loved / chart.loved:.3f}",
                "" if name == OURS else gap,
                f"{summary.duds:.3f}",
                f"{variety:.0f}",
            ]


def _interval(mean: float, error: float) -> str:
    return f"{mean:.2f} ± {ERRORS_IN_95 * error:.2f}"


if __name__ == "__main__":
    main()
