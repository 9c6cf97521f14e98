"""What features are fitted on: a bounded sample of the data set's people, called viewers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array
from sklearn.utils.extmath import randomized_svd

from ratefive_models import sampling
from ratefive_models.content import Content
from ratefive_models.data import LOVED_STARS, Floats, Ratings, TrainingData
from ratefive_models.features.svdpp.model import StarModel

# More knows more about rare films, and answers more slowly.
PANEL_RATINGS = 3_000_000
PANEL_VIEWERS = 20_000
# Damps famous films, which would otherwise take up all of an SVD's components.
FAME_DAMPING, FAME_PRIOR = 0.25, 10


class Svd(NamedTuple):
    viewers: Floats  # (viewers, rank)
    strengths: Floats  # (rank,)
    films: Floats  # (films, rank)


@dataclass(frozen=True)
class Panel:
    ratings: Ratings
    groups: Sequence[tuple[str, ...]]  # for each viewer
    content: Content
    star_model: StarModel
    heard: NDArray[np.int32]  # (films,) the ratings that the star model learned from

    @classmethod
    def of(
        cls, data: TrainingData, content: Content, star_model: StarModel, heard: NDArray[np.int32]
    ) -> Self:
        people = sampling.queue(data.ratings, data.person_keys)[:PANEL_VIEWERS]
        people = sampling.as_many_as_fit(data.ratings, people, most_ratings=PANEL_RATINGS)
        chosen = data.of_people(np.sort(people))
        return cls(chosen.ratings, chosen.groups, content, star_model, heard)

    @cached_property
    def stars(self) -> csr_array:
        """Shape (viewers, films), as are `watched` and `loved`, which hold ones."""
        return self.ratings.matrix()

    @cached_property
    def watched(self) -> csr_array:
        return self.ratings.ones()

    @cached_property
    def loved(self) -> csr_array:
        return self.ratings.only(self.ratings.stars >= LOVED_STARS).ones()

    @cached_property
    def film_scale(self) -> Floats:
        scale: Floats = (self.watched.sum(axis=0) + FAME_PRIOR) ** -FAME_DAMPING
        return scale

    def svd(self, matrix: csr_array, viewer_scale: Floats, rank: int) -> Svd:
        """Of the matrix with its viewers scaled, and its films by `film_scale`."""
        scaled = diags_array(viewer_scale) @ matrix @ diags_array(self.film_scale)
        viewers, strengths, films = randomized_svd(scaled, rank, n_iter=3, random_state=0)
        real = strengths > 1e-4 * strengths[0]  # a tiny panel has fewer, and the rest are rounding
        return Svd(viewers[:, real], strengths[real], np.ascontiguousarray(films[real].T))
