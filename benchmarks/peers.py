"""The methods that the picks are measured against, and the search that tunes them.

    python -m benchmarks.peers small 1m recent

climbs each grid on the tuning people, from the saved settings for each length of history, until
no neighbouring setting is better, and saves where it ends.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from implicit.als import AlternatingLeastSquares
from implicit.nearest_neighbours import CosineRecommender
from scipy.linalg import inv
from scipy.sparse import csr_matrix

from benchmarks import data, people
from ratefive_models.data import HIGHEST_STARS, LOVED_STARS, Floats, History, Ratings
from ratefive_models.evaluation import five_ratings, holdout
from ratefive_models.evaluation.five_ratings import Picker, Trial

SETTINGS_FILE = Path(__file__).with_name("peer_settings.json")
# By the name on the command line: the data set that is tested, and the one to tune on.
TUNED_ON = {
    "small": ("ml-latest-small", data.starter),
    "1m": ("ML-1M", data.one_million),
    "recent": ("recent-ratings", data.recent),
}
EASE_FILMS = 6000  # with more people than films, the most rated: the cost grows with the cube

Settings = dict[str, Any]
Scorer = Callable[[csr_matrix], Floats]  # from one person's row to a score for each film

# These methods know nothing of stars, so they are also tuned on what a rating counts as.
INPUTS: dict[str, Callable[[Floats], Floats]] = {
    "loved": lambda stars: (stars >= LOVED_STARS).astype(np.float32),
    "graded": lambda stars: np.square(stars / HIGHEST_STARS),
}


def item_knn(matrix: csr_matrix, neighbours: int) -> Scorer:
    model = CosineRecommender(K=neighbours, num_threads=1)
    model.fit(matrix, show_progress=False)
    return lambda row: (row @ model.similarity).toarray()[0]


def ease(matrix: csr_matrix, penalty: float) -> Scorer:
    """Steck (2019), exactly, but for a film's weight on itself: rated films are never picked."""
    dense = matrix.toarray()
    if len(dense) < dense.shape[1]:  # Woodbury's identity inverts the smaller side
        solved = inv(dense @ dense.T + penalty * np.eye(len(dense), dtype=np.float32)) @ dense
        solved /= 1 - np.sum(dense * solved, axis=0)
        by_film = matrix.T.tocsr()
        return lambda row: (row @ by_film).toarray()[0] @ solved
    films = np.sort(np.argsort(-matrix.getnnz(axis=0))[:EASE_FILMS])
    dense = dense.take(films, axis=1)
    precision = inv(dense.T @ dense + penalty * np.eye(len(films), dtype=np.float32))
    weights = np.zeros((matrix.shape[1], matrix.shape[1]), np.float32)
    weights[np.ix_(films, films)] = -precision / np.diag(precision)
    chart = np.asarray(matrix.sum(axis=0))[0]
    return lambda row: (row @ weights)[0] if row[:, films].nnz else chart


def als(matrix: csr_matrix, factors: int, penalty: float, confidence: float) -> Scorer:
    model = AlternatingLeastSquares(
        factors, penalty, alpha=confidence, iterations=10, num_threads=1, random_state=0
    )
    model.fit(matrix, show_progress=False)
    return lambda row: model.item_factors @ model.recalculate_user(0, row)


PEERS: dict[str, tuple[Callable[..., Scorer], dict[str, list[float]]]] = {
    "Item-kNN": (item_knn, {"neighbours": [30, 200, 1000, 3000, 10_000]}),  # the last is all films
    "EASE": (ease, {"penalty": [40, 200, 1000, 5000, 25000, 125000, 625000]}),
    "ALS": (
        als,
        {
            "factors": [2, 4, 8, 32, 96, 192, 384],
            "penalty": [0.1, 0.5, 3, 10, 30, 60, 150, 400, 1000],
            "confidence": [0.1, 0.3, 1, 3, 8, 20],
        },
    ),
}


def fit_peer(name: str, ratings: Ratings, settings: Settings) -> Picker:
    return five_ratings.by_score(fit_scores(name, ratings, settings))


def fit_scores(name: str, ratings: Ratings, settings: Settings) -> Callable[[History], Floats]:
    weigh = INPUTS[settings["input"]]

    def matrix_of(films: np.ndarray, stars: Floats, starts: np.ndarray) -> csr_matrix:
        shape = (len(starts) - 1, ratings.film_count)
        matrix = csr_matrix((weigh(stars), films, starts.astype(np.int32)), shape, copy=True)
        matrix.eliminate_zeros()
        return matrix

    matrix = matrix_of(ratings.films, ratings.stars, ratings.starts)
    fit, grid = PEERS[name]
    scorer = fit(matrix, **{key: settings[key] for key in grid})
    chart = ratings.lovers().astype(np.float32)

    def row_of(history: History) -> csr_matrix:
        return matrix_of(history.films, history.stars, np.array([0, len(history.films)]))

    # Someone who loved nothing gives these methods nothing to go on.
    return lambda history: scorer(row_of(history)) if weigh(history.stars).any() else chart


def tuned_peers(data_name: str, ratings: Ratings) -> dict[int, dict[str, Picker]]:
    """For each length of history, each peer with the settings that were best for it."""
    fitted: dict[str, Picker] = {}
    peers: dict[int, dict[str, Picker]] = defaultdict(dict)
    for name, by_length in json.loads(SETTINGS_FILE.read_text())[data_name].items():
        for length, settings in by_length.items():
            key = f"{name} {settings}"
            if key not in fitted:
                fitted[key] = fit_peer(name, ratings, settings)
            peers[int(length)][name] = fitted[key]
    return peers


def tune(data_set: data.DataSet, saved: dict[str, dict[str, Settings]]) -> None:
    """Improves the `saved` settings, which are by peer and then by length of history."""
    tuning = people.tuning_people(data_set)
    ratings = holdout.without(data_set.ratings, tuning)
    if data_set.name == "recent-ratings":  # its tested people are kept out of training too
        ratings = holdout.without(ratings, people.folds(data_set)[0])
    else:
        tuning = tuning[: people.TESTED]
    trials = people.draws(data_set, tuning, seed=0)

    @cache
    def loved(name: str, **settings: Any) -> dict[int, int]:
        picker = fit_peer(name, ratings, settings)
        counts = {length: _loved(picker, own) for length, own in trials.items()}
        print(data_set.name, name, settings, counts, flush=True)
        return counts

    for name, (_, grid) in PEERS.items():
        for length in trials:
            here, found = None, saved[name][str(length)]
            while found != here:
                here = found
                tried = [here, *_neighbours(here, {"input": list(INPUTS), **grid})]
                found = tried[np.argmax([loved(name, **each)[length] for each in tried])]
            saved[name][str(length)] = found


def _neighbours(settings: Settings, grid: dict[str, list[Any]]) -> Iterator[Settings]:
    for key, values in grid.items():
        at = values.index(settings[key])
        for value in values[max(at - 1, 0) : at + 2]:
            yield settings | {key: value}


def _loved(picker: Picker, trials: list[Trial]) -> int:
    return sum(five_ratings.judge(picker, trial).loved for trial in trials)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="+", choices=TUNED_ON)
    by_data_set = json.loads(SETTINGS_FILE.read_text())
    for name in parser.parse_args().names:
        tested, tuned_on = TUNED_ON[name]
        tune(tuned_on(), by_data_set[tested])
        SETTINGS_FILE.write_text(json.dumps(by_data_set, indent=1) + "\n")


if __name__ == "__main__":
    main()
