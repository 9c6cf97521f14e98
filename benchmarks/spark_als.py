"""Spark's ALS beside the default engine on ML-1M at 80/20, both through the served fold-in.

Run it as `python -m benchmarks.spark_als`, with the `spark` extra. With `--validate` it tries
other settings on a tenth of the training ratings instead, and never reads the test ratings.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.data import one_million
from benchmarks.ours import folded_in
from benchmarks.plain_svdpp import rmse_of
from ratefive_models.data import Description, Ratings
from ratefive_models.features.svdpp import training as svdpp
from ratefive_models.features.svdpp.model import StarModel
from ratefive_models.lab.als import training as als
from ratefive_models.lab.als.cluster import Cluster, connect
from ratefive_models.lab.als.factors import AlsSettings

REGULARISATIONS = (0.05, 0.08, 0.11)


@contextmanager
def local_spark() -> Iterator[Cluster]:
    with (
        TemporaryDirectory() as folder,
        connect("local[2]", Path(folder), Path(folder, "spark.log")) as cluster,
    ):
        yield cluster


def fit_with_spark(
    cluster: Cluster, known: Ratings, films: list[Description], settings: AlsSettings
) -> StarModel:
    return als.fit_stars(cluster, settings, known, known.person_count, films, lambda _: None)


def split(ratings: Ratings, share: float, seed: int) -> tuple[Ratings, Ratings]:
    held_out = np.random.default_rng(seed).random(len(ratings.stars)) < share
    return ratings.only(~held_out), ratings.only(held_out)


def report(name: str, fit: Callable[[], StarModel], known: Ratings, asked: Ratings) -> None:
    start = time.perf_counter()
    model = fit()
    seconds = time.perf_counter() - start
    rmse = rmse_of(folded_in(model, known, asked), asked)
    print(f"| {name} | {rmse:.4f} | {seconds:.1f} s |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--validate", action="store_true")
    data = one_million()
    known, asked = split(data.ratings, 0.2, seed=0)
    runs = {"Spark's ALS": AlsSettings(), "Spark's ALS, again with Java warm": AlsSettings()}
    if parser.parse_args().validate:
        known, asked = split(known, 0.1, seed=1)
        runs = {f"Spark's ALS at {r}": AlsSettings(regularisation=r) for r in REGULARISATIONS}

    print("| Engine | RMSE | Time to fit |\n|---|---|---|")
    ours = partial(svdpp.fit_stars, known, data.films, svdpp.SvdppSettings(), lambda _: None)
    report("SVD++, the default", ours, known, asked)
    start = time.perf_counter()
    with local_spark() as cluster:
        print(f"| Starting Spark | | {time.perf_counter() - start:.1f} s |")
        for name, each in runs.items():
            report(name, partial(fit_with_spark, cluster, known, data.films, each), known, asked)


if __name__ == "__main__":
    main()
