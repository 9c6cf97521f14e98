"""The results of exploring. Pages read these, so they import nothing heavy.

Films are numbered among those that the data set's people have rated.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ratefive_models.data import Floats, Rows


@dataclass(frozen=True)
class FilmMap:
    places: Floats  # (films, 2) from -1 to 1
    landmarks: Rows  # (landmarks,) laid out by t-SNE; other films are put near similar ones
    purity: dict[str, float]  # by genre: the share of its films' neighbours that have it too


@dataclass(frozen=True)
class ShelfProfile:
    """What a shelf's films are like."""

    genre_shares: dict[str, float]  # the largest first
    length: float  # in standard deviations from the catalogue's usual runtime
    popularity: float  # likewise, of the audience


@dataclass(frozen=True)
class Shelves:
    shelf_of: Rows  # (films,)
    profiles: list[ShelfProfile]


@dataclass(frozen=True)
class Rules:
    """Whoever loved a film tends to love its partners too."""

    partners: Rows  # (films, partners) the best first, then NO_FILM
    lovers: NDArray[np.int32]  # (films,)


@dataclass(frozen=True)
class RatedAlike:
    partners: Rows  # (films, partners) the best first, then NO_FILM


@dataclass(frozen=True)
class Totals:
    """Of the films that share something, such as a genre or a year."""

    films: int
    ratings: int
    stars: float  # their mean


@dataclass(frozen=True)
class Statistics:
    audience: NDArray[np.int32]  # (films,)
    means: Floats  # (films,)
    damped_means: Floats  # (films,) with `prior` average ratings added to each
    prior: int
    star_counts: dict[float, int]
    by_genre: dict[str, Totals]
    by_year: dict[int, Totals]
    # By group of people and by genre: their mean residual from the item means, less their user bias
    genre_biases: dict[str, dict[str, float]]


@dataclass(frozen=True)
class FactStudy:
    """How films' facts go with their mean stars, and with each other."""

    film_count: int
    fewest_ratings: int
    names: list[str]
    with_stars: list[float]
    correlations: list[list[float]]
    inflations: list[float]


@dataclass(frozen=True)
class Clustering:
    method: str
    clusters: int
    silhouette: float | None  # None with a single cluster
    balance: float  # 1 when all are of one size, and near 0 when one has nearly all
    unplaced: float  # the share that DBSCAN leaves out as noise
    seconds: float


@dataclass(frozen=True)
class Curve:
    x: list[float]
    y: list[float]
    elbow: int  # its place in both


@dataclass(frozen=True)
class ClusterStudy:
    films: Rows  # (sample,)
    clusterings: list[Clustering]
    left_out: dict[str, str]
    labels: Rows  # (clusterings, sample) -1 for noise
    plane: Floats  # (sample, 2) the first two principal components
    plane_share: float  # of the variance
    elbows: dict[str, Curve]  # by method
