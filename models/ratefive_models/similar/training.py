"""Builds the index of similar titles. Nothing here is ever films × films."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.feature_extraction.text import TfidfVectorizer

from ratefive_models.averages import film_averages
from ratefive_models.data import Description, Ratings
from ratefive_models.placing import release_years, viewer_vectors
from ratefive_models.similar.model import SimilarTitles, SparseRows
from ratefive_models.similar.terms import FIELDS, Field

# Higher favours films that a person has heard of; lower favours the closest match.
PROMINENCE_POWER = 0.1
# Wider tells finer tastes apart, and picks up more chance.
VIEWER_WIDTH = 48
# Lower favours people who have seen much. Short histories mostly tell what was showing at the time.
PERSON_DAMPING = 0.3


def fit_similar(films: Sequence[Description], ratings: Ratings) -> SimilarTitles:
    terms, audience = term_matrix(films), ratings.audience().astype(np.float32)
    return SimilarTitles(
        terms_by_film=_sparse_rows(terms),
        films_by_term=_sparse_rows(terms.T.tocsr()),
        viewers=viewer_vectors(ratings, VIEWER_WIDTH, PERSON_DAMPING),
        years=release_years(films),
        acclaim=film_averages(ratings),
        prominence=((1 + audience) / (1 + audience.max())) ** PROMINENCE_POWER,
    )


def term_matrix(films: Sequence[Description]) -> csr_array[np.float32]:
    """Every field's TF-IDF side by side, shape (films, terms)."""
    return csr_array(hstack([_weighted_terms(films, field) for field in FIELDS]))


def _weighted_terms(films: Sequence[Description], field: Field) -> csr_array[np.float32]:
    """One field's TF-IDF, shape (films, terms), without the terms that only one film has."""
    if not any(map(field.terms, films)):
        return csr_array(np.empty((len(films), 0), np.float32))
    vectorizer = TfidfVectorizer(
        analyzer=field.terms, norm=None, sublinear_tf=True, dtype=np.float32
    )
    terms = csr_array(vectorizer.fit_transform(films))
    squares = terms.power(2)
    lengths = squares.sum(axis=1) + field.padding * squares.data.mean()
    terms.data *= np.sqrt(field.weight / np.repeat(lengths, np.diff(terms.indptr)))
    return terms[:, np.flatnonzero(np.bincount(terms.indices) > 1)]


def _sparse_rows(matrix: csr_array[np.float32]) -> SparseRows:
    return SparseRows(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data)
