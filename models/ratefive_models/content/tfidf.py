"""Builds the index of similar titles from each field's terms. Nothing is ever films × films."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from ratefive_models.biases import item_means
from ratefive_models.content.moods import Moods
from ratefive_models.content.series import Series
from ratefive_models.content.similar import SimilarTitles
from ratefive_models.data import Description, Floats, Ratings, telling
from ratefive_models.embeddings import release_years, viewer_vectors


@dataclass(frozen=True)
class Field:
    weight: float  # what a perfect match in this field adds to the similarity
    # As if each film had this many more terms that match nothing. It stops a film of which little
    # is known from being a perfect match for others.
    padding: float


def words(text: str) -> list[str]:
    """Telling words, without case, accents or a plural's s: "Cafés" gives "cafe"."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    found = re.findall(r"\w{2,}", plain)
    return [word.removesuffix("s") for word in found if word not in ENGLISH_STOP_WORDS]


GENRES = Field(weight=0.7, padding=0.5)
SERIES = Field(weight=2.0, padding=0)
LANGUAGES = Field(weight=0.4, padding=2)
DIRECTORS = Field(weight=0.5, padding=0)
WRITERS = Field(weight=0.6, padding=0.5)
CAST = Field(weight=2.5, padding=5)
FANS = Field(weight=2.0, padding=1)
TAGS = Field(weight=3.0, padding=5)
SUMMARY = Field(weight=3.0, padding=10)


@dataclass(frozen=True)
class Terms:
    """Each field's TF-IDF side by side, with a row for each film.

    Titles give no terms, since Room is nothing like War Room. Sequels share a series instead.
    """

    facts: csr_array[np.float32]
    text: csr_array[np.float32]  # from tags and summaries

    @classmethod
    def of(cls, films: Sequence[Description], series: Series) -> Self:
        facts = [
            _weighted(GENRES, [telling(film.genres) for film in films]),
            _weighted(SERIES, [[str(label)] for label in series.labels.tolist()]),
            _weighted(LANGUAGES, [film.languages for film in films]),
            _weighted(DIRECTORS, [film.directors for film in films]),
            _weighted(WRITERS, [film.writers for film in films]),
            _weighted(CAST, [film.cast for film in films]),
            _weighted(FANS, [[str(key) for key in film.loved_together] for film in films]),
        ]
        text = [
            _weighted(TAGS, [words(" ".join(film.tags)) for film in films]),
            _weighted(SUMMARY, [words(_without_title(film)) for film in films]),
        ]
        return cls(csr_array(hstack(facts)), csr_array(hstack(text)))

    def matrix(self) -> csr_array[np.float32]:
        return csr_array(hstack([self.facts, self.text]))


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
    films: Sequence[Description], terms: Terms, moods: Moods, summary: RatingSummary, renown: Floats
) -> SimilarTitles:
    """`renown` has each film's share of all viewing."""
    matrix = terms.matrix()
    return SimilarTitles(
        terms_by_film=matrix,
        films_by_term=matrix.T.tocsr(),
        moods=_mood_vectors(moods),
        viewers=summary.viewers,
        years=release_years(films),
        item_means=summary.item_means,
        prominence=(renown / renown.max()) ** PROMINENCE_POWER,
    )


def _without_title(film: Description) -> str:
    """Its summary. An encyclopedia's names the film, which would bring the title's words back."""
    return film.summary.replace(film.title, "", 1)


def _mood_vectors(moods: Moods) -> Floats:
    degrees = np.ascontiguousarray(moods.degrees.T, np.float32)
    vectors: Floats = degrees / np.linalg.norm(degrees, axis=1, keepdims=True).clip(1)
    return vectors


def _weighted(field: Field, listed: Sequence[Sequence[str]]) -> csr_array[np.float32]:
    """One field's TF-IDF, shape (films, terms), without the terms that only one film has."""
    if not any(listed):
        return csr_array(np.empty((len(listed), 0), np.float32))
    vectorizer = TfidfVectorizer(analyzer=list, norm=None, sublinear_tf=True, dtype=np.float32)
    terms = csr_array(vectorizer.fit_transform(listed))
    squares = terms.power(2)
    lengths = squares.sum(axis=1) + field.padding * squares.data.mean()
    terms.data *= np.sqrt(field.weight / np.repeat(lengths, np.diff(terms.indptr)))
    return terms[:, np.flatnonzero(np.bincount(terms.indices) > 1)]
