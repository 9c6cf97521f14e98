"""Holds people out of training, and measures how well their stars are then predicted."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ratefive_models.biases import PERSON_PRIOR
from ratefive_models.data import HIGHEST_STARS, LOWEST_STARS, Floats, History, Ratings, Rows
from ratefive_models.features.svdpp.model import StarModel
from ratefive_models.sampling import scramble

# A fold is one person in four, or fewer where that would be more people than scoring needs.
FOLDS, LARGEST_FOLD = 4, 2000
# A second fold costs one more fit, and is worth it when the first has fewer people than this.
ENOUGH_PEOPLE = 300
# Of a held-out person's ratings, one in this many is predicted from the others.
HIDDEN_ONE_IN = 5


@dataclass(frozen=True)
class Errors:
    """Predicted less true stars, shape (hidden ratings,)."""

    model: Floats
    baseline: Floats  # by the film's and the person's average alone


def choose_folds(ratings: Ratings, person_keys: NDArray[np.int64]) -> list[Rows]:
    """One or two groups of people to hold out in turn; none where nobody can be spared."""
    people = np.flatnonzero(ratings.lengths()).astype(np.int32)
    fold_count = FOLDS
    while len(people) > fold_count * LARGEST_FOLD:
        fold_count *= 2  # doubled, so that whoever is held out now was held out before
    fold_of = scramble(person_keys[people]) % fold_count
    folds = [people[fold_of == 0], people[fold_of == 1]]
    needed = folds[:1] if len(folds[0]) >= ENOUGH_PEOPLE else folds
    return [fold for fold in needed if 0 < len(fold) <= len(people) / 2]


def fingerprint(
    ratings: Ratings,
    folds: list[Rows],
    person_keys: NDArray[np.int64],
    film_keys: NDArray[np.int64],
) -> str:
    """Equal for two runs that hold out the same people, with the same ratings."""
    digest = hashlib.sha256()
    for person in (person for fold in folds for person in fold):
        own = ratings.history(person)
        for part in person_keys[person], film_keys[own.films], own.stars:
            digest.update(part.tobytes())
    return digest.hexdigest()


def without(ratings: Ratings, people: Rows) -> Ratings:
    kept = np.ones(ratings.person_count, np.bool_)
    kept[people] = False
    return ratings.only(np.repeat(kept, ratings.lengths()))


@dataclass(frozen=True)
class Examiner:
    """Predicts a held-out person's stars by fold-in, just as a visitor's are."""

    model: StarModel
    averages: Floats  # (films,)
    film_keys: NDArray[np.int64]  # (films,)

    def errors(self, own: History, person_key: int) -> Errors:
        draws = scramble(scramble(self.film_keys[own.films]) ^ person_key)
        hidden = draws % HIDDEN_ONE_IN == 0
        told = History(own.films[~hidden], own.stars[~hidden])
        films, truth = own.films[hidden], own.stars[hidden]
        bias = np.sum(told.stars - self.averages[told.films]) / (len(told.films) + PERSON_PRIOR)
        return Errors(
            self.model.predict(self.model.fold_in(told), films) - truth,
            (self.averages[films] + bias).clip(LOWEST_STARS, HIGHEST_STARS) - truth,
        )


def root_mean_squares(errors: list[Errors]) -> dict[str, float]:
    if not any(len(own.model) for own in errors):
        return {}
    return {
        "rmse": _root_mean_square([own.model for own in errors]),
        "baseline_rmse": _root_mean_square([own.baseline for own in errors]),
    }


def _root_mean_square(errors: list[Floats]) -> float:
    return float(np.sqrt(np.mean(np.square(np.concatenate(errors)))))
