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
class GroupEffects:
    groups: Sequence[str]
    effects: Floats  # (groups, ...)
    most_ratings: int

    def of(self, history: History) -> Floats | None:
        """The sum over the person's groups, unless they have none or have rated enough."""
        own = [row for row, group in enumerate(self.groups) if group in history.groups]
        counts = own and len(history.films) <= self.most_ratings
        return self.effects[own].sum(axis=0) if counts else None


def membership(groups: Sequence[Sequence[str]]) -> tuple[list[str], Floats]:
    """From each person's groups: those that are large enough, and ones of (groups, people)."""
    sizes = Counter(group for own in groups for group in own)
    names = sorted(name for name, size in sizes.items() if size >= FEWEST_IN_A_GROUP)
    members = np.array([[name in own for own in groups] for name in names], np.float32)
    return names, members.reshape(len(names), len(groups))


def group_kinship(groups: Sequence[Sequence[str]]) -> GroupEffects | None:
    """Each viewer's head start in being kindred. None if the viewers have no groups."""
    names, members = membership(groups)
    return GroupEffects(names, KINSHIP * members, MOST_RATINGS_FOR_PICKS) if names else None


def group_tastes(
    panel: Ratings, groups: Sequence[Sequence[str]], stars: StarModel
) -> GroupEffects | None:
    """How each group's taste differs from everybody's, by a ridge regression."""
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
    return GroupEffects(names, effects, MOST_RATINGS_FOR_STARS)
