"""The labelled films with the best grades and the traits that the person likes, rated or not."""

from ratefive_models.data import Floats, Mask, Rows
from ratefive_models.features import Features
from ratefive_models.features.interface import Query

# What a grade of each kind counts, beside the traits.
SEEN_WEIGHT, REGARD_WEIGHT = 0.4, 0.3


def scores(query: Query, features: Features, left: Mask) -> tuple[Rows, Floats]:
    graded, match = features.graded, features.traits
    rows = graded.order[left[graded.order]]
    if not len(rows):
        return rows, graded.drops[rows]
    grades = SEEN_WEIGHT * graded.grades.seen[rows] + REGARD_WEIGHT * graded.grades.regard[rows]
    return rows, grades + (match.traits.matrix @ query.once(match.taste))[rows]
