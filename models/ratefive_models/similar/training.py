"""Builds the index of similar titles. Nothing here is ever films × films."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ratefive_models.data import DUD_STARS, Description, Floats, Ratings
from ratefive_models.similar.model import SimilarTitles, SparseRows
from ratefive_models.similar.terms import FIELDS, Field

# Higher favours films that a person has heard of; lower favours the closest match.
PROMINENCE_POWER = 0.1
# Wider tells finer tastes apart, and picks up more chance.
VIEWER_WIDTH = 48
# A film with this many ratings is halfway to having its viewers trusted in full.
TRUSTED_AUDIENCE = 5
# More people than this cost time and barely change who watches what.
MOST_PEOPLE = 30_000


def fit_similar(films: Sequence[Description], ratings: Ratings) -> SimilarTitles:
    terms = csr_array(hstack([_weighted_terms(films, field) for field in FIELDS]))
    audience = np.bincount(ratings.films, minlength=ratings.film_count).astype(np.float32)
    trust = np.sqrt(audience / (audience + TRUSTED_AUDIENCE))
    return SimilarTitles(
        terms_by_film=_sparse_rows(terms),
        films_by_term=_sparse_rows(terms.T.tocsr()),
        viewers=_viewers(ratings) * trust[:, None],
        years=_years(films),
        prominence=((1 + audience) / (1 + audience.max())) ** PROMINENCE_POWER,
    )


def _weighted_terms(films: Sequence[Description], field: Field) -> csr_array[np.float32]:
    """One field's TF-IDF, shape (films, terms), without the terms that only one film has."""
    if not any(map(field.terms, films)):
        return csr_array((len(films), 0), dtype=np.float32)
    vectorizer = TfidfVectorizer(
        analyzer=field.terms, norm=None, sublinear_tf=True, dtype=np.float32
    )
    terms = csr_array(vectorizer.fit_transform(films))
    squares = terms.power(2)
    lengths = squares.sum(axis=1) + field.padding * squares.data.mean()
    terms.data *= np.sqrt(field.weight / np.repeat(lengths, np.diff(terms.indptr)))
    return terms[:, np.flatnonzero(np.bincount(terms.indices) > 1)]


def _viewers(ratings: Ratings) -> Floats:
    """A unit vector for each film, from who liked it; zero where nobody did."""
    warmth = np.maximum(ratings.stars - DUD_STARS, 0)
    shape = (ratings.person_count, ratings.film_count)
    liked = csr_array((warmth, ratings.films, ratings.starts), shape=shape)
    liked = liked[:: 1 + ratings.person_count // MOST_PEOPLE]
    # Otherwise the keenest people and the biggest hits would take up every dimension.
    by_person = diags_array((1 + liked.sum(axis=1)) ** -0.5)
    by_film = diags_array((1 + liked.sum(axis=0)) ** -0.25)
    balanced = by_person @ liked @ by_film
    people, _, _ = randomized_svd(balanced, VIEWER_WIDTH, n_iter=4, random_state=0)
    vectors: Floats = normalize(balanced.T @ people)
    return vectors


def _years(films: Sequence[Description]) -> Floats:
    """A film of unknown year counts as of the middle year."""
    known = [film.year for film in films if film.year is not None]
    middle = np.median(known) if known else 0
    return np.array([middle if film.year is None else film.year for film in films], np.float32)


def _sparse_rows(matrix: csr_array[np.float32]) -> SparseRows:
    return SparseRows(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data)
