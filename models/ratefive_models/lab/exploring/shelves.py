"""Clusters of films by genres, runtime and audience."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from ratefive_models.data import Floats, Mask
from ratefive_models.embeddings import viewer_vectors
from ratefive_models.lab.exploring.results import ShelfProfile, Shelves
from ratefive_models.lab.exploring.statistics import RatedFilms
from ratefive_models.lab.facts import FactTable, standardised

# More shelves have sharper names, and are harder to take in.
SHELVES, FEWEST_ON_A_SHELF = 20, 8
# Of length and popularity, where genres weigh 1. Higher splits a genre over several shelves.
NUMBER_WEIGHT = 0.25
VIEWER_WIDTH = 16
FURTHEST = 2.5  # standard deviations, so that a ten-hour film gets no shelf to itself


@dataclass(frozen=True)
class ClusterFeatures:
    genres: Floats  # (films, genres) ones and zeros
    directions: Floats  # (films, any) of unit length: from genres, or else from who likes the film
    numbers: Floats  # (films, 2) popularity and length, standardised

    @classmethod
    def of(cls, facts: FactTable, rated: RatedFilms) -> Self:
        directions = (
            facts.genres if facts.genre_names else viewer_vectors(rated.sample, VIEWER_WIDTH)
        )
        popularity = standardised(np.log(rated.audience(), dtype=np.float32))
        length = facts.standard_number("runtime")
        return cls(
            facts.genres,
            normalize(directions),
            np.column_stack((popularity, length)).clip(-FURTHEST, FURTHEST),
        )

    def points(self) -> Floats:
        return np.column_stack((self.directions, NUMBER_WEIGHT * self.numbers))


def shelf_count(points: Floats) -> int:
    different = len(np.unique(points, axis=0))
    return max(min(SHELVES, len(points) // FEWEST_ON_A_SHELF, different), 1)


def fit_shelves(facts: FactTable, rated: RatedFilms) -> Shelves:
    features = ClusterFeatures.of(facts, rated)
    points = features.points()
    # Unweighted, most shelves would go to films that hardly anyone has seen.
    weights = np.sqrt(rated.audience())
    model = KMeans(shelf_count(points), n_init=5, random_state=0).fit(points, sample_weight=weights)
    found, shelf_of = np.unique(model.labels_, return_inverse=True)
    usual = np.average(features.numbers, axis=0, weights=weights)

    def profile(own: Mask) -> ShelfProfile:
        shares = np.average(features.genres[own], axis=0, weights=weights[own]).tolist()
        popularity, length = np.average(features.numbers[own], axis=0, weights=weights[own]) - usual
        return ShelfProfile(
            dict(sorted(zip(facts.genre_names, shares, strict=True), key=lambda pair: -pair[1])),
            float(length),
            float(popularity),
        )

    profiles = [profile(shelf_of == shelf) for shelf in range(len(found))]
    return Shelves(shelf_of.astype(np.int32), profiles)
