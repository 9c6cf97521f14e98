"""The kinds of film that a person could name as their taste: genres and eras."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from ratefive_models.data import DUD_STARS, Description, Floats, History, Mask, Rows

LIKED_STARS = 3.5
# The commonest genres and decades that are kept, which bounds the size of a snapshot.
MOST_KINDS = 48
RECENT_YEARS = 10
# How much a rating speaks for its film's kinds, by its stars.
STARS, APPROVAL = (1.0, 3.0, 5.0), (-0.3, 0.4, 1.0)
# A long history is weighed as this many films, so that only a marked leaning counts as plain.
MOST_WITNESSES = 8
# The log-likelihood ratios at which a leaning starts to count, and counts in full. Lower shows
# fainter tastes, and takes more coincidences for tastes.
CHANCE, CERTAINTY = 3.2, 7.0
# When a kind has a core, and how much more that is lifted. More gives lists that are more alike.
CORE_SHARE, FEWEST_CORE_FILMS, CORE_PLAINNESS = 0.8, 4, 1.5


@dataclass(frozen=True)
class Leanings:
    """The kinds that a person plainly seeks, and the films of those that they plainly shun."""

    members: Mask  # (sought kinds, films)
    shares: Floats  # (sought kinds,) of the films that they like
    plainness: Floats  # (sought kinds,) from 0 to 1, or more for the core of a kind
    shunned: Floats  # (films,) from 0 to 1


@dataclass(frozen=True)
class Kinds:
    profiles: Floats  # (films, kinds) of unit length, and above zero where a film is of a kind
    usual_profile: Floats  # (kinds,) the mean over everybody's ratings
    usual_shares: Floats  # (kinds,) of everybody's ratings

    def signal(self, history: History) -> Floats:
        """How like each film is to what sets the person's ratings apart from everybody's."""
        leaning: Floats = self._pulls(history).sum(axis=0)
        return self.profiles @ leaning

    def contributions(self, history: History, films: Rows) -> Floats:
        """Each rating's part in the signal, shape (films, ratings)."""
        return self.profiles[films] @ self._pulls(history).T

    def leanings(self, history: History) -> Leanings:
        liked = history.films[history.stars >= LIKED_STARS]
        shares, sought = self._standing_out(liked)
        if sought.any():  # a second taste may only stand out once the first is set aside
            _, second = self._standing_out(liked[self.profiles[liked, sought.argmax()] == 0])
            sought = np.maximum(sought, second)
        _, disliked = self._standing_out(history.films[history.stars <= DUD_STARS])
        shunned = (disliked > 0) & (shares == 0)
        members, plainness = self.profiles.T[sought > 0] > 0, sought[sought > 0]
        cores = np.array([self._core(own, liked) for own in members], np.bool_).reshape(
            members.shape
        )
        narrower = (cores != members).any(axis=1)
        members = np.concatenate((members, cores[narrower]))
        return Leanings(
            members=members,
            shares=members[:, liked].sum(axis=1, dtype=np.float32) / max(len(liked), 1),
            plainness=np.concatenate((plainness, CORE_PLAINNESS * plainness[narrower])),
            shunned=np.max((self.profiles.T[shunned] > 0) * disliked[shunned, None], 0, initial=0),
        )

    def _core(self, members: Mask, liked: Rows) -> Mask:
        """Narrows a kind by another that nearly all its liked films share: romance, to comedies."""
        witnesses = self.profiles[liked[members[liked]]] > 0
        enough = max(CORE_SHARE * len(witnesses), FEWEST_CORE_FILMS)
        core: Mask = members & (self.profiles[:, witnesses.sum(axis=0) >= enough] > 0).all(axis=1)
        return core

    def _pulls(self, history: History) -> Floats:
        approval = np.interp(history.stars, STARS, APPROVAL) / max(len(history.films), 1)
        unusual = self.profiles[history.films] - self.usual_profile
        pulls: Floats = unusual * approval[:, None].astype(np.float32)
        return pulls

    def _standing_out(self, films: Rows) -> tuple[Floats, Floats]:
        """Each kind's share of `films`, and how plainly that is more than chance would bring."""
        shares = np.array(np.sum(self.profiles[films] > 0, axis=0) / max(len(films), 1), np.float32)
        usual = self.usual_shares
        surprise = rel_entr(shares, usual) + rel_entr(1 - shares, 1 - usual)
        evidence = min(len(films), MOST_WITNESSES) * surprise * (shares > usual)
        return shares, np.interp(evidence, (CHANCE, CERTAINTY), (0, 1)).astype(np.float32)


def find_kinds(films: Sequence[Description], audience: NDArray[np.int32]) -> Kinds:
    years = (film.year for film, size in zip(films, audience, strict=True) if film.year and size)
    last_year = max(years, default=0)
    names = [_kinds_of(film, last_year) for film in films]
    commonest = Counter(name for own in names for name in own).most_common(MOST_KINDS)
    members = np.array([[name in own for name, _ in commonest] for own in names], np.float32)
    profiles = members / np.sqrt(members.sum(axis=1, keepdims=True).clip(1))
    ratings = audience.sum() + 2  # with one of each kind and one not, so that nothing is certain
    return Kinds(
        profiles,
        (audience @ profiles / ratings).astype(np.float32),
        ((audience @ members + 1) / ratings).astype(np.float32),
    )


def _kinds_of(film: Description, last_year: int) -> tuple[str, ...]:
    if film.year is None:
        return film.genres
    recent = ("recent",) if film.year > last_year - RECENT_YEARS else ()
    return (*film.genres, f"{film.year // 10}0s", *recent)
