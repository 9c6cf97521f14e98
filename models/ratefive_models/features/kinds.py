"""The kinds of film that a person could name as their taste: genres and eras."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from ratefive_models.data import DUD_STARS, LIKED_STARS, Description, Floats, History, Mask, Rows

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
# Two tastes: two kinds that part most of the liked films between them. There are more pairs than
# kinds, so chance brings stronger ones. The rarer taste has more to overcome than a single one.
PAIR_CHANCE, PAIR_CERTAINTY, PAIR_PLAINNESS = 5.5, 7.0, 1.5
PAIR_SHARE, FEWEST_PAIR_FILMS = 0.8, 2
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
    members: Mask  # (kinds, films)
    is_genre: Mask  # (kinds,) the others are eras
    profiles: Floats  # (films, kinds) each film's kinds, scaled to unit length
    usual_profile: Floats  # (kinds,) the mean over everybody's ratings
    usual_shares: Floats  # (kinds,) of everybody's ratings

    def signal(self, history: History) -> Floats:
        """How like each film is to what sets the person's ratings apart from everybody's."""
        leaning: Floats = self._pulls(history).sum(axis=0)
        return self.profiles @ leaning

    def contributions(self, history: History, films: Rows) -> Floats:
        """Each rating's part in the signal, shape (films, ratings)."""
        return self.profiles[films] @ self._pulls(history).T

    def unlike(self, films: Rows, others: Rows) -> Mask:
        """Where both have genres and share none, shape (films, others)."""
        own, theirs = (self.members[:, each][self.is_genre] for each in (films, others))
        unlike: Mask = np.outer(own.any(axis=0), theirs.any(axis=0)) & ~(own.T @ theirs)
        return unlike

    def leanings(self, *histories: History) -> Leanings:
        """What all of these people seek, and what any of them shuns."""
        liked = [own.films[own.stars >= LIKED_STARS] for own in histories]
        sought = np.min([np.maximum(self._alone(own), self._in_pairs(own)) for own in liked], 0)
        members, plainness = self.members[sought > 0], sought[sought > 0]
        cores = members.copy()
        for core in cores:
            core &= self._core(core, np.concatenate(liked))
        narrower = (cores != members).any(axis=1)
        members = np.concatenate((members, cores[narrower]))
        shunned = np.max([self._shunned(own) for own in histories], axis=0)
        return Leanings(
            members=members,
            shares=np.mean([_shares(members, own) for own in liked], axis=0),
            plainness=np.concatenate((plainness, CORE_PLAINNESS * plainness[narrower])),
            shunned=strongest(shunned[shunned > 0], self.members[shunned > 0]),
        )

    def _shunned(self, history: History) -> Floats:
        ever_liked = self.members[:, history.films[history.stars >= LIKED_STARS]].any(axis=1)
        shunned: Floats = self._alone(history.films[history.stars <= DUD_STARS]) * ~ever_liked
        return shunned

    def _core(self, members: Mask, liked: Rows) -> Mask:
        """Narrows a kind by another that nearly all its liked films share: romance, to comedies."""
        witnesses = liked[members[liked]]
        enough = max(CORE_SHARE * len(witnesses), FEWEST_CORE_FILMS)
        core: Mask = self.members[self.members[:, witnesses].sum(axis=1) >= enough].all(axis=0)
        return core

    def _pulls(self, history: History) -> Floats:
        approval = np.interp(history.stars, STARS, APPROVAL) / max(len(history.films), 1)
        unusual = self.profiles[history.films] - self.usual_profile
        pulls: Floats = unusual * approval[:, None].astype(np.float32)
        return pulls

    def _alone(self, films: Rows) -> Floats:
        """How plainly each kind's share of `films` is more than chance would bring."""
        shares, usual = _shares(self.members, films), self.usual_shares
        surprise = rel_entr(shares, usual) + rel_entr(1 - shares, 1 - usual)
        evidence = min(len(films), MOST_WITNESSES) * surprise * (shares > usual)
        return np.asarray(np.interp(evidence, (CHANCE, CERTAINTY), (0, 1)), np.float32)

    def _in_pairs(self, films: Rows) -> Floats:
        """How plainly each kind is one of two tastes, though it may not stand out alone."""
        own, usual = self.members[:, films].astype(np.float32), self.usual_shares[:, None]
        counts = own @ (1 - own).T  # of the row's kind, and not of the column's
        shares = counts / max(len(films), 1)
        rest, usual_rest = (1 - shares - shares.T).clip(0), (1 - usual) * (1 - usual.T)
        halves = rel_entr(shares, usual)
        surprise = halves + halves.T + rel_entr(rest, usual_rest)
        is_half = (counts >= FEWEST_PAIR_FILMS) & (shares > usual)
        is_pair = is_half & is_half.T & (counts + counts.T >= PAIR_SHARE * len(films))
        evidence = min(len(films), MOST_WITNESSES) * np.max(surprise * is_pair, axis=1, initial=0)
        plainness = np.interp(evidence, (PAIR_CHANCE, PAIR_CERTAINTY), (0, PAIR_PLAINNESS))
        return np.asarray(plainness, np.float32)


def strongest(by_kind: Floats, members: Mask) -> Floats:
    """For each film, the highest figure among its kinds, and at least zero."""
    highest: Floats = np.max(by_kind[:, None] * members, axis=0, initial=0)
    return highest


def _shares(members: Mask, films: Rows) -> Floats:
    shares: Floats = members[:, films].sum(axis=1, dtype=np.float32) / max(len(films), 1)
    return shares


def find_kinds(films: Sequence[Description], audience: NDArray[np.int32]) -> Kinds:
    years = (film.year for film, size in zip(films, audience, strict=True) if film.year and size)
    last_year = max(years, default=0)
    names = [_kinds_of(film, last_year) for film in films]
    commonest = Counter(name for own in names for name in own).most_common(MOST_KINDS)
    members = np.array([[name in own for name, _ in commonest] for own in names], np.float32)
    profiles = members / np.sqrt(members.sum(axis=1, keepdims=True).clip(1))
    ratings = audience.sum() + 2  # with one of each kind and one not, so that nothing is certain
    genres = {genre for film in films for genre in film.genres}
    return Kinds(
        np.ascontiguousarray(members.T > 0),
        np.array([name in genres for name, _ in commonest], np.bool_),
        profiles,
        (audience @ profiles / ratings).astype(np.float32),
        ((audience @ members + 1) / ratings).astype(np.float32),
    )


def _kinds_of(film: Description, last_year: int) -> tuple[str, ...]:
    if film.year is None:
        return film.genres
    recent = ("recent",) if film.year > last_year - RECENT_YEARS else ()
    return (*film.genres, f"{film.year // 10}0s", *recent)
