"""Turns what is known about a film into terms, field by field."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ratefive_models.data import Description, telling

# These mark a sequel without saying of what.
SEQUEL_WORDS = frozenset({"ii", "iii", "iv", "vi", "vii", "viii", "episode", "vol", "movie"})
IGNORED_WORDS = ENGLISH_STOP_WORDS | SEQUEL_WORDS


@dataclass(frozen=True)
class Field:
    terms: Callable[[Description], Sequence[str]]
    weight: float  # what a perfect match in this field adds to the likeness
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
