"""The time of a picks request to the real server, beside Surprise's for the same people.

Run it alone: `python -m benchmarks.picks_latency`.
"""

import json
import tempfile
import time
from collections.abc import Callable
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
import pandas as pd
import surprise

from ratefive import starter
from ratefive.formats.movielens import read_data_set
from tests.support.processes import serving

LENGTHS = (5, 100, 2000)
REQUESTS = 300
SURPRISE_RUNS = {5: 10, 100: 3, 2000: 1}  # it takes many seconds for a long history
WARM_UP = 20


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def ask(connection: HTTPConnection, body: bytes) -> None:
    connection.request("POST", "/api/v1/picks", body, {"Content-Type": "application/json"})
    assert len(json.load(connection.getresponse())["picks"]) == 5


def request_body(history: pd.DataFrame) -> bytes:
    ratings = history.rename(columns={"film": "movielens_id"})[["movielens_id", "stars"]]
    return json.dumps({"ratings": ratings.to_dict("records")}).encode()


def draw_histories(table: pd.DataFrame, length: int) -> list[pd.DataFrame]:
    random = np.random.default_rng(length)
    people = [own for _, own in table.groupby("person") if len(own) >= length]
    return [
        people[random.integers(len(people))].sample(length, random_state=random)
        for _ in range(REQUESTS)
    ]


def surprise_trained_with(table: pd.DataFrame, newcomers: list[pd.DataFrame]) -> surprise.SVDpp:
    """Surprise has no fold-in, so it gets the people in training. Epochs don't slow scoring."""
    rows = [table, *(own.assign(person=-n) for n, own in enumerate(newcomers, start=1))]
    data = surprise.Dataset.load_from_df(pd.concat(rows), surprise.Reader(rating_scale=(0.5, 5)))
    return surprise.SVDpp(n_factors=50, n_epochs=1).fit(data.build_full_trainset())


def score_every_film(algorithm: surprise.SVDpp, person: int, films: list[int]) -> list[int]:
    return sorted(films, key=lambda film: -algorithm.predict(person, film).est)[:5]


def main() -> None:
    release = read_data_set(starter.RATINGS_ARCHIVE)
    film_ids = np.array([film.movielens_id for film in release.films])
    table = pd.DataFrame(
        {
            "person": release.person_rows,
            "film": film_ids[release.film_rows],
            "stars": release.values,
        }
    )
    print("| Ratings | Rate Five, median | 95th percentile | Surprise, median |\n|---|---|---|---|")
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder, "home"), rate_limits="off") as server,
    ):
        for length in LENGTHS:
            histories = draw_histories(table, length)
            bodies = [request_body(history) for history in histories]
            connection = HTTPConnection(server.url.removeprefix("http://"))
            times = [milliseconds(partial(ask, connection, b)) for b in bodies[:WARM_UP] + bodies]
            median, high = np.percentile(times[WARM_UP:], (50, 95))

            algorithm = surprise_trained_with(table, histories[: SURPRISE_RUNS[length]])
            theirs = [
                milliseconds(partial(score_every_film, algorithm, -n, film_ids.tolist()))
                for n in range(1, SURPRISE_RUNS[length] + 1)
            ]
            print(f"| {length:,} | {median:.1f} ms | {high:.1f} ms | {np.median(theirs):,.0f} ms |")


if __name__ == "__main__":
    main()
