"""Starts someone with few ratings from the people who share their groups, such as an age band.

A group is named "attribute: value", and nobody is in two of one attribute.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ratefive_models.data import Floats, History, Ratings
from ratefive_models.features.svdpp.model import StarModel

# A smaller group says little, and would tell of its few members.
FEWEST_IN_A_GROUP = 5
# Imaginary average members of every group. More trusts only the large groups.
GROUP_PENALTY = 20.0
# How much likelier a viewer is to be kindred for each group that they share, as a logarithm.
KINSHIP = 1.0
# Groups count up to this many ratings: as far as benchmarks/demographics.py shows a gain.
MOST_RATINGS_FOR_STARS, MOST_RATINGS_FOR_PICKS = 20, 10


@dataclass(frozen=True)
class Demographics:
    groups: Sequence[str]
    tastes: Floats  # (groups, width) how a member's taste differs from everybody's
    members: Floats  # (groups, viewers) ones for the panel's viewers

    def taste(self, history: History) -> Floats | None:
        """Where the fold-in starts from, shape (width,)."""
        return self._sum(self.tastes, history, MOST_RATINGS_FOR_STARS)

    def kinship(self, history: History) -> Floats | None:
        """Each viewer's head start in being kindred, shape (viewers,)."""
        shared = self._sum(self.members, history, MOST_RATINGS_FOR_PICKS)
        return None if shared is None else KINSHIP * shared

    def _sum(self, by_group: Floats, history: History, most_ratings: int) -> Floats | None:
        own = [row for row, group in enumerate(self.groups) if group in history.groups]
        return by_group[own].sum(axis=0) if own and len(history.films) <= most_ratings else None


def membership(groups: Sequence[Sequence[str]]) -> tuple[list[str], Floats]:
    """From each person's groups: those that are large enough, and ones of (groups, people)."""
    sizes = Counter(group for own in groups for group in own)
    names = sorted(name for name, size in sizes.items() if size >= FEWEST_IN_A_GROUP)
    members = np.array([[name in own for own in groups] for name in names], np.float32)
    return names, members.reshape(len(names), len(groups))


def fit_demographics(
    panel: Ratings, groups: Sequence[Sequence[str]], stars: StarModel
) -> Demographics | None:
    """A ridge regression from the viewers' groups to their tastes. None if they have no groups."""
    names, members = membership(groups)
    if not names:
        return None
    tastes = np.array(
        [stars.fold_in(panel.history(viewer)).vector for viewer in range(len(groups))]
    )
    centred = members - members.mean(axis=1, keepdims=True)
    penalised = centred @ centred.T + GROUP_PENALTY * np.eye(len(names))
    effects = np.linalg.solve(penalised, centred @ tastes).astype(np.float32)
    # Or the many would be moved as far from everybody as the few.
    attributes, sizes = np.array([name.partition(":")[0] for name in names]), members.sum(axis=1)
    for attribute in np.unique(attributes):
        own = attributes == attribute
        effects[own] -= sizes[own] @ effects[own] / len(groups)
    return Demographics(names, effects, members)
