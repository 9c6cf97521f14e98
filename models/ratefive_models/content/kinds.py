"""The kinds of film that a person could name as their taste: genres and eras."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ratefive_models.data import Description, Floats, Mask, Rows

# The commonest genres and decades that are kept, which bounds the size of a snapshot.
MOST_KINDS = 48
RECENT_YEARS = 10
LEAST_SHARE = 1e-4  # so that nothing is certain


@dataclass(frozen=True)
class Kinds:
    members: Mask  # (films, kinds)
    usual_shares: Floats  # (kinds,) of all viewing

    def profiles(self, rows: Rows) -> Floats:
        """Each film's kinds, scaled to unit length, shape (rows, kinds)."""
        members = self.members[rows].astype(np.float32)
        profiles: Floats = members / np.sqrt(members.sum(axis=1, keepdims=True).clip(1))
        return profiles


def find_kinds(films: Sequence[Description], renown: Floats) -> Kinds:
    """`renown` has each film's share of all viewing."""
    last_year = max((film.year or 0 for film in films), default=0)
    names = [_kinds_of(film, last_year) for film in films]
    counts = Counter(name for own in names for name in own)
    commonest = [name for name, _ in counts.most_common(MOST_KINDS)]
    members = np.array([[name in own for name in commonest] for own in names], np.bool_)
    shares = (renown @ members).clip(LEAST_SHARE, 1 - LEAST_SHARE)
    return Kinds(members, shares.astype(np.float32))


def _kinds_of(film: Description, last_year: int) -> tuple[str, ...]:
    if film.year is None:
        return film.genres
    recent = ("recent",) if film.year > last_year - RECENT_YEARS else ()
    return (*film.genres, f"{film.year // 10}0s", *recent)
