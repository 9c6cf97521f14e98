"""Predicted stars for films that nobody has rated: all ratings of a tenth of the films are hidden.

Run it with `python -m benchmarks.new_films`.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from benchmarks import ours
from benchmarks.data import DataSet, latest_small
from ratefive_models.features.svdpp.training import SvdppSettings, fit_stars

SEEDS = range(5)
BIAS_PRIOR = 5  # imaginary average ratings of each person


def errors(data: DataSet, seed: int) -> dict[str, float]:
    ratings = data.ratings
    is_new = np.random.default_rng(seed).permutation(ratings.film_count) < ratings.film_count // 10
    known, hidden = ratings.only(~is_new[ratings.films]), ratings.only(is_new[ratings.films])
    # Tags come from viewers, and a new film has none.
    films = [replace(f, tags=()) if new else f for f, new in zip(data.films, is_new, strict=True)]
    by_traits = fit_stars(known, films, SvdppSettings(seed=seed), lambda _: None)
    served = ours.trained(replace(data, films=films), known).features.stars.model

    mean = known.stars.mean()
    misses = defaultdict(list)
    for person in range(ratings.person_count):
        own, asked = known.history(person), hidden.history(person)
        guesses = {
            "The person's bias alone": mean
            + (own.stars - mean).sum() / (len(own.stars) + BIAS_PRIOR),
            "SVD++ with the film's genres and makers": by_traits.predict(
                by_traits.fold_in(own), asked.films
            ),
            "Rate Five: that, and borrowing": served.predict(served.fold_in(own), asked.films),
        }
        for name, guess in guesses.items():
            misses[name].append(guess - asked.stars)
    return {name: float(np.sqrt(np.mean(np.concatenate(own) ** 2))) for name, own in misses.items()}


def main() -> None:
    data = latest_small()
    runs = [errors(data, seed) for seed in SEEDS]
    print(f"| {data.name} | RMSE, mean of {len(runs)} draws |\n|---|---|")
    for name in runs[0]:
        print(f"| {name} | {np.mean([run[name] for run in runs]):.3f} |")


if __name__ == "__main__":
    main()
