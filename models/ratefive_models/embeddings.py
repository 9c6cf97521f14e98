"""Places films among each other: by who likes them, and in time."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ratefive_models.data import DUD_STARS, Description, Floats, Ratings

# A film that this many people like is halfway to having its place trusted in full.
TRUSTED_AUDIENCE = 10
# Lower lets the biggest hits take up every dimension; higher lets chance among rare films do so.
FILM_DAMPING = 0.25
# More people than this cost time and memory, and say little more about who likes what.
MOST_PEOPLE = 30_000


def viewer_vectors(ratings: Ratings, width: int, person_damping: float = 0.5) -> Floats:
    """One vector a film, at most `width` wide, and parallel where the same people like both.

    Its length grows from 0, for a film that nobody likes, towards 1. At a `person_damping` of
    0.5 everyone counts about the same; at 0, people count by how many films they like.
    """
    liked = _liking(ratings)
    by_person = diags_array((1 + liked.sum(axis=1)) ** -person_damping)
    by_film = diags_array((1 + liked.sum(axis=0)) ** -FILM_DAMPING)
    balanced = by_person @ liked @ by_film
    people, _, _ = randomized_svd(balanced, width, n_iter=4, random_state=0)
    fans = liked.count_nonzero(axis=0)
    trust = np.sqrt(fans / (fans + TRUSTED_AUDIENCE))
    return np.asarray(normalize(balanced.T @ people) * trust[:, None], np.float32)


def release_years(films: Sequence[Description]) -> Floats:
    """A film of unknown year counts as of the middle year."""
    known = [film.year for film in films if film.year is not None]
    middle = np.median(known) if known else 0
    return np.array([middle if film.year is None else film.year for film in films], np.float32)


def _liking(ratings: Ratings) -> csr_array[np.float32]:
    """Stars above a dud's, for an even sample of the people, shape (sample, films)."""
    sampled = np.arange(ratings.person_count) % (1 + ratings.person_count // MOST_PEOPLE) == 0
    lengths = ratings.lengths()
    kept = np.repeat(sampled, lengths)
    warmth = np.maximum(ratings.stars[kept] - DUD_STARS, 0)
    starts = np.cumsum([0, *lengths[sampled]])
    return csr_array(
        (warmth, ratings.films[kept], starts), shape=(len(starts) - 1, ratings.film_count)
    )
