"""The kinds of film that a person plainly seeks or shuns, well beyond chance."""

from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

from ratefive_models.content.kinds import Kinds
from ratefive_models.data import DUD_STARS, LIKED_STARS, Floats, History, Mask, Rows

# A long history is weighed as this many films, so that only a marked leaning counts as plain.
MOST_WITNESSES = 8
# The log-likelihood ratios at which a leaning starts to count, and counts in full. Lower shows
# fainter tastes, and takes more coincidences for tastes.
CHANCE, CERTAINTY = 3.2, 7.0
# Two tastes: two kinds that part most of the liked films between them. There are more pairs than
# kinds, so chance brings stronger ones. The rarer taste has more to overcome than a single one.
PAIR_CHANCE, PAIR_CERTAINTY, PAIR_STRENGTH = 5.5, 7.0, 1.5
PAIR_SHARE, FEWEST_PAIR_FILMS = 0.8, 2
# A kind is narrowed when nearly all its liked films share another: romance, to romantic comedy.
# The narrower kind is lifted this much more. More gives lists that are more alike.
CORE_SHARE, FEWEST_CORE_FILMS, CORE_STRENGTH = 0.8, 4, 1.5


@dataclass(frozen=True)
class Leanings:
    kinds: Kinds
    sought: Mask  # (tastes, kinds) a film suits a taste if it is of all these kinds
    shares: Floats  # (tastes,) of the films that the person likes
    strengths: Floats  # (tastes,) from 0 to 1, or more for a narrowed kind

    def members(self, rows: Rows) -> Mask:
        """Shape (tastes, rows)."""
        if not len(self.sought):
            return np.empty((0, len(rows)), np.bool_)
        used = self.sought.any(axis=0)
        return _suit(self.sought[:, used], self.kinds.members.take(rows, axis=0)[:, used])


def find_leanings(kinds: Kinds, *histories: History) -> Leanings:
    """What all of these people seek."""
    usual = kinds.usual_shares
    liked = [_liked(kinds, own) for own in histories]
    by_kind = np.min([np.maximum(_alone(own, usual), _in_pairs(own, usual)) for own in liked], 0)
    sought, strengths = np.eye(len(usual), dtype=np.bool_)[by_kind > 0], by_kind[by_kind > 0]

    everyones = np.concatenate(liked)
    witnesses = _suit(sought, everyones).astype(np.float32)
    enough = np.maximum(CORE_SHARE * witnesses.sum(axis=1, keepdims=True), FEWEST_CORE_FILMS)
    cores = sought | (witnesses @ everyones >= enough)
    narrower = (cores != sought).any(axis=1)
    sought = np.concatenate((sought, cores[narrower]))
    return Leanings(
        kinds,
        sought,
        shares=np.mean([_shares(_suit(sought, own).T) for own in liked], axis=0),
        strengths=np.concatenate((strengths, CORE_STRENGTH * strengths[narrower])),
    )


def shunned(kinds: Kinds, history: History, rows: Rows) -> Floats:
    """How plainly the person dislikes a kind that each film is of, from 0 to 1."""
    duds = kinds.members[history.films[history.stars <= DUD_STARS]]
    dislikes = _alone(duds, kinds.usual_shares) * ~_liked(kinds, history).any(axis=0)
    disliked = dislikes > 0
    return strongest(dislikes[disliked], kinds.members[:, disliked][rows].T)


def strongest(by_taste: Floats, members: Mask) -> Floats:
    """For each film, the highest figure among the tastes that it suits, and at least zero."""
    highest: Floats = np.max(by_taste[:, None] * members, axis=0, initial=0)
    return highest


def _liked(kinds: Kinds, history: History) -> Mask:
    return kinds.members[history.films[history.stars >= LIKED_STARS]]


def _suit(tastes: Mask, films: Mask) -> Mask:
    """From (tastes, kinds) and (films, kinds), shape (tastes, films)."""
    suits: Mask = tastes.astype(np.float32) @ films.T == tastes.sum(axis=1, keepdims=True)
    return suits


def _shares(films: Mask) -> Floats:
    shares: Floats = films.sum(axis=0, dtype=np.float32) / max(len(films), 1)
    return shares


def _alone(films: Mask, usual: Floats) -> Floats:
    """How plainly each kind's share of these films is more than chance would bring."""
    shares = _shares(films)
    divergence = rel_entr(shares, usual) + rel_entr(1 - shares, 1 - usual)
    evidence = min(len(films), MOST_WITNESSES) * divergence * (shares > usual)
    return np.asarray(np.interp(evidence, (CHANCE, CERTAINTY), (0, 1)), np.float32)


def _in_pairs(films: Mask, usual_shares: Floats) -> Floats:
    """How plainly each kind is one of two tastes, though it may not stand out alone."""
    enough, by_kind = films.sum(axis=0) >= FEWEST_PAIR_FILMS, np.zeros_like(usual_shares)
    own, usual = films.T[enough].astype(np.float32), usual_shares[enough, None]
    counts = own @ (1 - own).T  # of the row's kind, and not of the column's
    shares = counts / max(len(films), 1)
    rest, usual_rest = (1 - shares - shares.T).clip(0), (1 - usual) * (1 - usual.T)
    halves = rel_entr(shares, usual)
    divergence = halves + halves.T + rel_entr(rest, usual_rest)
    is_half = (counts >= FEWEST_PAIR_FILMS) & (shares > usual)
    is_pair = is_half & is_half.T & (counts + counts.T >= PAIR_SHARE * len(films))
    evidence = min(len(films), MOST_WITNESSES) * np.max(divergence * is_pair, axis=1, initial=0)
    by_kind[enough] = np.interp(evidence, (PAIR_CHANCE, PAIR_CERTAINTY), (0, PAIR_STRENGTH))
    return by_kind
