"""The kinds of film that a person could name as their taste: genres and eras."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from ratefive_models.data import Description, Floats, Mask, Rows

# The commonest genres and decades that are kept, which bounds the size of a snapshot.
MOST_KINDS = 48
RECENT_YEARS = 10
# A long history is weighed as this many films, so that only a marked leaning counts as plain.
MOST_WITNESSES = 8
# The log-likelihood ratios at which a leaning starts to count, and counts in full. Lower shows
# fainter tastes, and takes more coincidences for tastes.
CHANCE, CERTAINTY = 2.5, 7.0


@dataclass(frozen=True)
class Taste:
    """The kinds that a person plainly prefers."""

    members: Mask  # (kinds, films)
    shares: Floats  # (kinds,) of the films that they like
    plainness: Floats  # (kinds,) from 0 to 1


@dataclass(frozen=True)
class Kinds:
    members: Mask  # (kinds, films)
    usual_shares: Floats  # (kinds,) of everybody's ratings

    def taste(self, liked: Rows) -> Taste:
        shares = (self.members[:, liked].sum(axis=1) / max(len(liked), 1)).astype(np.float32)
        usual = self.usual_shares
        surprise = rel_entr(shares, usual) + rel_entr(1 - shares, 1 - usual)
        evidence = min(len(liked), MOST_WITNESSES) * surprise
        plainness = np.clip((evidence - CHANCE) / (CERTAINTY - CHANCE), 0, 1).astype(np.float32)
        plain = (shares > usual) & (plainness > 0)
        return Taste(self.members[plain], shares[plain], plainness[plain])


def find_kinds(films: Sequence[Description], audience: NDArray[np.int32]) -> Kinds:
    years = (film.year for film, size in zip(films, audience, strict=True) if film.year and size)
    last_year = max(years, default=0)
    names = [_kinds_of(film, last_year) for film in films]
    commonest = Counter(name for own in names for name in own).most_common(MOST_KINDS)
    members = np.array([[name in own for own in names] for name, _ in commonest], np.bool_)
    members = members.reshape(len(commonest), len(films))
    usual_shares = (members @ audience + 1) / (audience.sum() + 2)
    return Kinds(members, usual_shares.astype(np.float32))


def _kinds_of(film: Description, last_year: int) -> tuple[str, ...]:
    if film.year is None:
        return film.genres
    recent = ("recent",) if film.year > last_year - RECENT_YEARS else ()
    return (*film.genres, f"{film.year // 10}0s", *recent)
