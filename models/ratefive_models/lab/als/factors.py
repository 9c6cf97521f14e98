"""MLlib's alternating least squares (Zhou et al., 2008), on ratings that the executors read."""

import re
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from pyspark.ml.recommendation import ALS

from ratefive_models.data import Floats, OnProgress, Ratings
from ratefive_models.errors import ClusterError
from ratefive_models.lab.als.cluster import Cluster

# Also the size of ALS's blocks. Larger needs more memory for a task; smaller shuffles more.
RATINGS_IN_A_PART = 1_000_000
# Spark itself would wait for ever on a cluster that has no free worker.
SECONDS_TO_WAIT_FOR_A_WORKER = 120
# For progress: the share that writing takes, and Spark's stages apart from two an epoch.
WRITING_SHARE, OTHER_STAGES = 0.1, 8


@dataclass(frozen=True)
class AlsSettings:
    factors: int = 16
    epochs: int = 10
    regularisation: float = 0.08  # Spark multiplies it by each person's or film's number of ratings
    seed: int = 0


def fit_factors(
    cluster: Cluster, ratings: Ratings, settings: AlsSettings, on_progress: OnProgress
) -> Floats:
    """Film vectors, shape (films, factors), and zero for an unrated film. ALS has no biases."""
    _wait_for_a_worker(cluster, on_progress)
    with TemporaryDirectory(dir=cluster.folder) as folder:
        parts = _write_parts(ratings, Path(folder), lambda done: on_progress(WRITING_SHARE * done))
        stages = OTHER_STAGES + 2 * settings.epochs
        rows = cluster.watch(
            lambda: _alternate(cluster, folder, parts, settings),
            lambda seen: on_progress(WRITING_SHARE + (1 - WRITING_SHARE) * min(seen / stages, 1)),
        )
    vectors = np.zeros((ratings.film_count, settings.factors), np.float32)
    for film, vector in rows:
        vectors[film] = vector
    return vectors


def _wait_for_a_worker(cluster: Cluster, on_progress: OnProgress) -> None:
    deadline = time.monotonic() + SECONDS_TO_WAIT_FOR_A_WORKER

    def check(_stages: int) -> None:
        on_progress(0)
        if time.monotonic() > deadline:
            raise ClusterError(
                f"No Spark worker took a task in {SECONDS_TO_WAIT_FOR_A_WORKER} seconds; "
                "check that one is free and can reach this machine."
            )

    cluster.watch(cluster.session.range(1, numPartitions=1).collect, check)


def _write_parts(ratings: Ratings, folder: Path, on_progress: OnProgress) -> int:
    """One part at a time, so that no second copy of the ratings is held. Gives their number."""
    firsts = range(0, len(ratings.stars), RATINGS_IN_A_PART)
    for number, first in enumerate(firsts, start=1):
        places = np.arange(first, min(first + RATINGS_IN_A_PART, len(ratings.stars)))
        part = {
            "user": np.searchsorted(ratings.starts, places, side="right") - 1,
            "item": ratings.films[places],
            "rating": ratings.stars[places],
        }
        pd.DataFrame(part).to_csv(folder / f"part-{number:05}.csv", header=False, index=False)
        on_progress(number / len(firsts))
    return len(firsts)


def _alternate(
    cluster: Cluster, folder: str, parts: int, settings: AlsSettings
) -> list[tuple[int, list[float]]]:
    pattern = re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", folder)  # Spark reads a path as a glob
    ratings = cluster.session.read.csv(
        f"file://{pattern}", schema="user INT, item INT, rating FLOAT", mode="FAILFAST"
    )
    blocks = max(parts, cluster.session.sparkContext.defaultParallelism)
    als = ALS(
        rank=settings.factors,
        maxIter=settings.epochs,
        regParam=settings.regularisation,
        seed=settings.seed,
        numUserBlocks=blocks,
        numItemBlocks=blocks,
    )
    return [(row.id, row.features) for row in als.fit(ratings).itemFactors.collect()]
