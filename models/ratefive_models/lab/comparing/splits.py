"""One seeded way to split the ratings, which every method shares."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ratefive_models import sampling
from ratefive_models.data import Floats, Ratings, Rows, TrainingData
from ratefive_models.errors import UnfitDataError
from ratefive_models.lab.methods.interface import Guess
from ratefive_models.sampling import scramble

# All of ML-1M. More takes Surprise's methods many minutes, and gigabytes.
MOST_RATINGS = 1_100_000
FEWEST_RATINGS = 50
ONE_SPLIT_IS_ONE_OF = 5


@dataclass(frozen=True)
class Split:
    known: TrainingData  # all that a method is given
    hidden: Ratings

    def first(self, count: int) -> Self:
        """With only the first so many people."""
        known = self.known.of_people(np.arange(count, dtype=np.int32))
        return type(self)(known, self.hidden.first(count))

    def guessed(self, guess: Guess) -> Floats:
        """A figure for each hidden rating."""
        people = np.flatnonzero(self.hidden.lengths()).tolist()
        return np.concatenate([guess(each, self.hidden.history(each).films) for each in people])

    def guessed_stars(self, guess: Guess) -> Floats:
        """Kept within the data set's own scale, which may start at one star."""
        known = self.known.ratings.stars
        return self.guessed(guess).clip(known.min(), known.max())


def sample(data: TrainingData, wanted: Rows) -> tuple[Rows, Rows]:
    """The people and the films to work on. The `wanted` people come first, the rest at random."""
    ratings = data.ratings
    others = sampling.queue(ratings, data.person_keys)
    people = np.concatenate((wanted, others[~np.isin(others, wanted)]))
    people = sampling.as_many_as_fit(ratings, people, most_ratings=MOST_RATINGS)
    if len(ratings.stars) <= MOST_RATINGS:
        return people, np.arange(ratings.film_count, dtype=np.int32)
    return people, np.unique(ratings.of_people(people).films)


def splits(data: TrainingData, folds: int, seed: int) -> list[Split]:
    """A single fold is 80/20."""
    ratings = data.ratings
    if len(ratings.stars) < FEWEST_RATINGS:
        raise UnfitDataError(f"It takes at least {FEWEST_RATINGS} ratings to hold some out.")
    # By keys, so that the order of the people changes nothing.
    people = scramble(scramble(data.person_keys) ^ seed)
    draws = scramble(people[ratings.people()] ^ data.film_keys[ratings.films])
    places = np.argsort(np.argsort(draws, kind="stable"))
    fold_of = places % (folds if folds > 1 else ONE_SPLIT_IS_ONE_OF)
    return [
        Split(replace(data, ratings=ratings.only(fold_of != fold)), ratings.only(fold_of == fold))
        for fold in range(folds)
    ]
