"""A naive Bayes classifier for each person, from a film's facts to the stars that they give."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB

from ratefive_models.biases import fit_biases
from ratefive_models.data import LIKED_STARS, Floats, Rows, TrainingData
from ratefive_models.errors import UnfitDataError
from ratefive_models.lab.facts import FactTable
from ratefive_models.lab.methods.interface import Fitted

FEWEST_RATINGS = 50
QUARTILES = (0.25, 0.5, 0.75)
# Added to every variance, as a share of the largest: some stars were given to one film only.
VARIANCE_FLOOR = 0.3

# From the facts to a table of (films, columns), and a maker of classifiers that suit it.
Variant = Callable[[FactTable], tuple[Any, Callable[[], Any]]]


def bernoulli(facts: FactTable) -> tuple[Any, Callable[[], Any]]:
    """Has it this genre? Is it newer, longer or dearer than most?"""
    return np.column_stack((facts.genres, facts.standard_numbers() > 0)), BernoulliNB


def gaussian(facts: FactTable) -> tuple[Any, Callable[[], Any]]:
    if not facts.number_names:
        raise UnfitDataError("No year, runtime, budget or revenue is known.")
    return facts.standard_numbers(), lambda: GaussianNB(var_smoothing=VARIANCE_FLOOR)


def categorical(facts: FactTable) -> tuple[Any, Callable[[], Any]]:
    """Its rarest genre, and its quartile in each number. Unknown is a category too."""
    rarest = (facts.genres * np.arange(1, len(facts.genre_names) + 1)).max(axis=1, initial=0)
    quartiles = [
        np.where(np.isnan(column), 0, 1 + np.digitize(column, np.nanquantile(column, QUARTILES)))
        for column in facts.numbers.T
    ]
    table = np.column_stack((rarest, *quartiles)).astype(np.int32)
    return table, lambda: CategoricalNB(min_categories=table.max(axis=0) + 1)


def for_each_person(data: TrainingData, *, variant: Variant) -> Fitted:
    ratings, facts = data.ratings, FactTable.of(data.films)
    able = np.flatnonzero(ratings.lengths() >= FEWEST_RATINGS).tolist()
    if not able:
        raise UnfitDataError(f"Nobody has {FEWEST_RATINGS} ratings to learn from.")
    table, make = variant(facts.required())
    classifiers = {}
    for person in able:
        own = ratings.history(person)
        if np.ptp(table[own.films], axis=0).any():  # films that are all alike teach nothing
            classifiers[person] = make().fit(table[own.films], np.rint(2 * own.stars).astype(int))
    biases = fit_biases(ratings)

    def stars(person: int, films: Rows) -> Floats:
        if (own := classifiers.get(person)) is None:
            return biases.stars(person, films)
        return np.asarray(own.predict_proba(table[films]) @ own.classes_ / 2, np.float32)

    def liking(person: int, films: Rows) -> Floats:
        if (own := classifiers.get(person)) is None:
            return np.asarray(expit(2 * (biases.stars(person, films) - LIKED_STARS)), np.float32)
        is_like = own.classes_ / 2 >= LIKED_STARS
        return np.asarray(own.predict_proba(table[films]) @ is_like, np.float32)

    note = (
        f"For the {len(classifiers):,} people with {FEWEST_RATINGS} ratings or more; "
        f"the other {ratings.person_count - len(classifiers):,} get biases."
    )
    return Fitted(stars, liking, note=note)
