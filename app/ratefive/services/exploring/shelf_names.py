"""Names each shelf in plain words, from what sets it apart: "Long, well-known war dramas"."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ratefive.domain.films import Film
from ratefive_models.data import Description
from ratefive_models.lab.exploring.results import ShelfProfile, Shelves

# A genre is named when this share of the shelf has it.
MOST_OF_THEM, SOME_OF_THEM = 0.6, 0.2
MOST_GENRES = 2
LIKE = " like "
MARKED = 0.7  # standard deviations, before length or popularity is named

# The first of these that a shelf has ends its name. Other genres go before it.
NOUNS = {
    "Documentary": "documentaries",
    "Western": "westerns",
    "Musical": "musicals",
    "Comedy": "comedies",
    "Thriller": "thrillers",
    "Drama": "dramas",
    "Mystery": "mysteries",
    "Adventure": "adventures",
    "Romance": "romances",
}
ADJECTIVES = {
    "Animation": "animated",
    "Children": "family",
    "Film-Noir": "noir",
    "Romance": "romantic",
    "Drama": "dramatic",
}
SET_PHRASES = {"dramatic comedies": "comedy-dramas", "thriller comedies": "comic thrillers"}


def name_shelves(
    shelves: Shelves, films: Sequence[Description], audience: NDArray[np.int32], nouns: str
) -> list[str]:
    """Shelves with no name of their own are told apart by their best-known films."""
    names = [name_of(profile, nouns) for profile in shelves.profiles]
    uses = Counter(names)
    best_known = (int(np.argmax(audience * (shelves.shelf_of == n))) for n in range(len(names)))
    return [
        f"{name}{LIKE}{films[film].title}" if uses[name] > 1 or name.lower() == nouns else name
        for name, film in zip(names, best_known, strict=True)
    ]


def with_example(name: str, films: Sequence[Film]) -> str:
    """If the name mentions a film, the first of these takes its place."""
    kind, like, _ = name.partition(LIKE)
    return f"{kind}{LIKE}{films[0].title}" if like and films else kind


def name_of(profile: ShelfProfile, nouns: str) -> str:
    marks = (
        _marked(profile.length, "short", "long"),
        _marked(profile.popularity, "little-known", "well-known"),
    )
    name = f"{', '.join(filter(None, marks))} {_kind(profile.genre_shares, nouns)}".strip()
    return name[0].upper() + name[1:]


def _marked(deviations: float, low: str, high: str) -> str | None:
    return None if abs(deviations) < MARKED else high if deviations > 0 else low


def _kind(shares: dict[str, float], nouns: str) -> str:
    genres = [genre for genre, share in shares.items() if share >= MOST_OF_THEM][:MOST_GENRES]
    if not genres:
        some = [genre for genre, share in shares.items() if share >= SOME_OF_THEM][:MOST_GENRES]
        return " and ".join(_kind({genre: 1}, nouns) for genre in some) or nouns
    last = next((genre for genre in NOUNS if genre in genres), None)
    in_order = (*(each for each in ADJECTIVES if each in genres), *genres)
    before = (
        ADJECTIVES.get(each, _in_a_phrase(each)) for each in dict.fromkeys(in_order) if each != last
    )
    phrase = " ".join((*before, NOUNS[last] if last else nouns))
    return SET_PHRASES.get(phrase, phrase)


def _in_a_phrase(genre: str) -> str:
    return genre.lower() if genre.istitle() and genre.replace("-", "").isalpha() else genre
