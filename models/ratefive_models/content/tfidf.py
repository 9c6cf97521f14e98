"""Builds the index of similar titles from each field's terms. Nothing is ever films × films."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from ratefive_models.biases import item_means
from ratefive_models.content.similar import SimilarTitles
from ratefive_models.data import Description, Floats, Ratings, telling
from ratefive_models.embeddings import release_years, viewer_vectors

# These mark a sequel without saying of what.
SEQUEL_WORDS = frozenset({"ii", "iii", "iv", "vi", "vii", "viii", "episode", "vol", "movie"})
IGNORED_WORDS = ENGLISH_STOP_WORDS | SEQUEL_WORDS


@dataclass(frozen=True)
class Field:
    terms: Callable[[Description], Sequence[str]]
    weight: float  # what a perfect match in this field adds to the similarity
    # As if each film had this many more terms that match nothing. It stops a film of which little
    # is known from being a perfect match for others.
    padding: float


def words(text: str) -> list[str]:
    """Telling words, without case, accents or a plural's s: "Aliens" and "Alien³" give "alien"."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    found = re.findall(r"[^\W\d_]{2,}", plain)
    return [word.removesuffix("s") for word in found if word not in IGNORED_WORDS]


def title_terms(film: Description) -> list[str]:
    """Each word paired with each genre, which keeps Fight Club from The Breakfast Club."""
    genres = telling(film.genres) or ("",)
    return [f"{word} {genre}" for word in words(film.title) for genre in genres]


FIELDS = (
    Field(lambda film: telling(film.genres), weight=1.2, padding=0.5),
    Field(title_terms, weight=2.5, padding=0.7),
    Field(lambda film: film.directors, weight=0.5, padding=0),
    Field(lambda film: film.writers, weight=0.6, padding=0.5),
    Field(lambda film: film.cast, weight=2.5, padding=5),
    Field(lambda film: [tag.casefold() for tag in film.tags], weight=1.5, padding=5),
    Field(lambda film: words(film.summary), weight=3.0, padding=10),
)


# Higher favours films that a person has heard of; lower favours the closest match.
PROMINENCE_POWER = 0.1
# Wider tells finer tastes apart, and picks up more chance.
VIEWER_WIDTH = 48
# Lower favours people who have seen much. Short histories mostly tell what was showing at the time.
PERSON_DAMPING = 0.3


@dataclass(frozen=True)
class RatingSummary:
    """All that content needs to know of the ratings. Each array has a row for each film."""

    audience: NDArray[np.int32]
    viewers: Floats
    item_means: Floats

    @classmethod
    def of(cls, ratings: Ratings) -> Self:
        viewers = viewer_vectors(ratings, VIEWER_WIDTH, PERSON_DAMPING)
        return cls(ratings.audience(), viewers, item_means(ratings))


def fit_similar(
    films: Sequence[Description], summary: RatingSummary, renown: Floats
) -> SimilarTitles:
    """`renown` has each film's share of all viewing."""
    terms = term_matrix(films)
    return SimilarTitles(
        terms_by_film=terms,
        films_by_term=terms.T.tocsr(),
        viewers=summary.viewers,
        years=release_years(films),
        item_means=summary.item_means,
        prominence=(renown / renown.max()) ** PROMINENCE_POWER,
    )


def term_matrix(films: Sequence[Description]) -> csr_array[np.float32]:
    """Every field's TF-IDF side by side, shape (films, terms)."""
    return csr_array(hstack([_weighted_terms(films, field) for field in FIELDS]))


def _weighted_terms(films: Sequence[Description], field: Field) -> csr_array[np.float32]:
    """One field's TF-IDF, shape (films, terms), without the terms that only one film has."""
    listed = [field.terms(film) for film in films]
    if not any(listed):
        return csr_array(np.empty((len(films), 0), np.float32))
    vectorizer = TfidfVectorizer(analyzer=list, norm=None, sublinear_tf=True, dtype=np.float32)
    terms = csr_array(vectorizer.fit_transform(listed))
    squares = terms.power(2)
    lengths = squares.sum(axis=1) + field.padding * squares.data.mean()
    terms.data *= np.sqrt(field.weight / np.repeat(lengths, np.diff(terms.indptr)))
    return terms[:, np.flatnonzero(np.bincount(terms.indices) > 1)]
