"""Other ways to make the shelves, side by side."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from kmodes.kprototypes import KPrototypes
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.stats import entropy
from sklearn.cluster import DBSCAN, KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score
from sklearn.neighbors import NearestNeighbors

from ratefive_models.data import Floats, OnStage
from ratefive_models.errors import UnfitDataError
from ratefive_models.lab.exploring.results import Clustering, ClusterStudy, Curve
from ratefive_models.lab.exploring.shelves import NUMBER_WEIGHT, ClusterFeatures, shelf_count
from ratefive_models.lab.exploring.statistics import RatedFilms
from ratefive_models.lab.facts import FactTable

# Hierarchies and silhouettes cost the square of this, and k-prototypes is slow.
SAMPLE = 2_000
LINKAGES = ("ward", "complete", "average", "single")
COUNTS = (2, 4, 6, 8, 12, 16, 20, 26, 32)  # of clusters, for the elbows
CORE_NEIGHBOURS = 10  # within the radius, for DBSCAN to grow a cluster from a film
# k-prototypes' cost for one differing genre, as a squared distance: about what it costs k-means.
MISMATCH = 0.4
NOISE = -1

Labels = NDArray[np.integer]


def study_clusters(facts: FactTable, rated: RatedFilms, on_progress: OnStage) -> ClusterStudy:
    """Every method is scored on the points that the shelves are clustered from."""
    shuffled = np.random.default_rng(0).permutation(len(rated.descriptions))
    films = np.sort(shuffled[:SAMPLE]).astype(np.int32)
    every = ClusterFeatures.of(facts, rated)
    features = ClusterFeatures(every.genres[films], every.directions[films], every.numbers[films])
    points = features.points()
    if (count := shelf_count(points)) < 2:
        raise UnfitDataError("Too few titles differ in genres, runtime or audience to cluster.")
    most = min(len(np.unique(points, axis=0)), len(films) // 2)
    counts = [each for each in COUNTS if each <= most]
    radii = _radii(points)
    methods: dict[str, Callable[[], Labels]] = {
        "k-means": lambda: _k_means(points, count).labels_,
        **{each: partial(_hierarchy, points, each, count) for each in LINKAGES},
        "dbscan": partial(_dbscan, points, radii),
        "k-prototypes": lambda: _k_prototypes(features, count).labels_,
    }
    clusterings, labels, left_out = [], [], {}
    for done, (name, method) in enumerate(methods.items()):
        on_progress(f"Clustering by {name}", 0.3 * done / len(methods))
        started = time.perf_counter()
        try:
            labels.append(method())
        except UnfitDataError as error:
            left_out[name] = str(error)
            continue
        clusterings.append(_scored(name, points, labels[-1], time.perf_counter() - started))

    heights = linkage(points, "ward")[::-1, 2]
    elbows = {
        "k-means": _curve(counts, [_k_means(points, each).inertia_ for each in counts]),
        "ward": _curve(counts, [heights[each - 1] for each in counts]),
        "dbscan": radii,
    }
    if "k-prototypes" not in left_out:
        elbows["k-prototypes"] = _prototypes_curve(features, counts, on_progress)
    plane = PCA(2, random_state=0).fit(points)
    return ClusterStudy(
        films,
        clusterings,
        left_out,
        np.array(labels, np.int32),
        plane.transform(points),
        float(plane.explained_variance_ratio_.sum()),
        elbows,
    )


def _k_means(points: Floats, count: int) -> KMeans:
    return KMeans(count, n_init=5, random_state=0).fit(points)


def _hierarchy(points: Floats, method: Any, count: int) -> Labels:
    return fcluster(linkage(points, method), count, "maxclust") - 1


def _radii(points: Floats) -> Curve:
    """Percentiles of the distance from a film to the furthest of its core neighbours."""
    distances, _ = NearestNeighbors(n_neighbors=CORE_NEIGHBOURS).fit(points).kneighbors(points)
    percentiles = list(range(0, 101, 2))
    return _curve(percentiles, np.percentile(distances[:, -1], percentiles).tolist())


def _dbscan(points: Floats, radii: Curve) -> Labels:
    radius = max(radii.y[radii.elbow], 1e-6)
    labels: Labels = DBSCAN(radius, min_samples=CORE_NEIGHBOURS).fit_predict(points)
    return labels


def _k_prototypes(features: ClusterFeatures, count: int) -> KPrototypes:
    """Huang (1998): means for the numbers, and modes for the genres."""
    if not features.genres.shape[1]:
        raise UnfitDataError("It needs genres.")
    table = np.column_stack((NUMBER_WEIGHT * features.numbers, features.genres))
    genres = list(range(features.numbers.shape[1], table.shape[1]))
    model = KPrototypes(count, max_iter=10, n_init=1, gamma=MISMATCH, random_state=0)
    try:
        model.fit(table, categorical=genres)
    except ValueError:  # it gives up when its random starts keep leaving a cluster empty
        raise UnfitDataError(f"It found no way to start {count} clusters.") from None
    if model.labels_ is None:  # it doesn't run when each different film could have a cluster
        raise UnfitDataError(f"It needs more than {count} different kinds of title.")
    return model


def _prototypes_curve(features: ClusterFeatures, counts: list[int], on_progress: OnStage) -> Curve:
    costs = {}
    for done, count in enumerate(counts):
        on_progress("Looking for the elbows", 0.3 + 0.7 * done / len(counts))
        with suppress(UnfitDataError):
            costs[count] = _k_prototypes(features, count).cost_
    return _curve(list(costs), list(costs.values()))


def _scored(method: str, points: Floats, labels: Labels, seconds: float) -> Clustering:
    placed = labels != NOISE
    sizes = np.unique(labels[placed], return_counts=True)[1]
    can_compare = 1 < len(sizes) < placed.sum()
    return Clustering(
        method,
        len(sizes),
        float(silhouette_score(points[placed], labels[placed])) if can_compare else None,
        balance=float(np.exp(entropy(sizes)) / len(sizes)) if len(sizes) else 0.0,
        unplaced=float(1 - placed.mean()),
        seconds=seconds,
    )


def _curve(x: list[int], y: list[float]) -> Curve:
    """The elbow is the point furthest below the line between the two ends."""
    below = np.interp(x, (x[0], x[-1]), (y[0], y[-1])) - y if x else np.zeros(1)
    return Curve([float(each) for each in x], [float(each) for each in y], int(np.argmax(below)))
