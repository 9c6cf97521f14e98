"""The error of the stars that the pages show (film side and fold-in), beside Surprise's models.

Run it as `python -m benchmarks.stars`. Every model has its default settings.
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import surprise

from benchmarks.data import DataSet, latest_small, one_million, reference_split
from ratefive_models.data import HIGHEST_STARS, LOWEST_STARS, Floats, Mask, Ratings
from ratefive_models.surprise_compat import SVDpp
from ratefive_models.svdpp.training import SvdppSettings, fit_stars

# Takes the data set and its known and held-out ratings. Gives stars for the held-out ones, and the
# seconds that the fit took.
Method = Callable[[DataSet, Ratings, Ratings], tuple[Floats, float]]


def served(data: DataSet, known: Ratings, held_out: Ratings) -> tuple[Floats, float]:
    start = time.perf_counter()
    model = fit_stars(known, data.films, SvdppSettings(), lambda _: None)
    seconds = time.perf_counter() - start
    stars = [
        model.predict(model.fold_in(known.history(person)), held_out.history(person).films)
        for person in range(known.person_count)
    ]
    return np.concatenate(stars), seconds


def through_surprise(
    algorithm: surprise.AlgoBase, _: DataSet, known: Ratings, held_out: Ratings
) -> tuple[Floats, float]:
    table = pd.DataFrame({"person": known.people(), "film": known.films, "stars": known.stars})
    reader = surprise.Reader(rating_scale=(LOWEST_STARS, HIGHEST_STARS))
    trainset = surprise.Dataset.load_from_df(table, reader).build_full_trainset()
    start = time.perf_counter()
    algorithm.fit(trainset)
    seconds = time.perf_counter() - start
    pairs = zip(held_out.people().tolist(), held_out.films.tolist(), strict=True)
    return np.array([algorithm.predict(*pair).est for pair in pairs], np.float32), seconds


METHODS: dict[str, Method] = {
    "Surprise's BaselineOnly": partial(through_surprise, surprise.BaselineOnly(verbose=False)),
    "Surprise's SVD": partial(through_surprise, surprise.SVD(random_state=0)),
    "Plain SVD++, on our kernel": partial(through_surprise, SVDpp(random_state=0)),
    "Rate Five, as served": served,
}


def report(data: DataSet, split: str, held_out: Mask) -> None:
    known, asked = data.ratings.only(~held_out), data.ratings.only(held_out)
    print(f"\n{data.name}, {split}\n\n| Model | RMSE | Fit |\n|---|---|---|")
    for name, method in METHODS.items():
        stars, seconds = method(data, known, asked)
        print(f"| {name} | {np.sqrt(np.mean((stars - asked.stars) ** 2)):.4f} | {seconds:.1f} s |")


def main() -> None:
    small, large = latest_small(), one_million()
    report(small, "the reference split", reference_split(small.ratings))
    one_in_five = np.random.default_rng(0).random(len(large.ratings.stars)) < 0.2
    report(large, "80/20 at random", one_in_five)


if __name__ == "__main__":
    main()
