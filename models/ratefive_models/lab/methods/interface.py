"""What every method is: a function from the known data to a way of guessing."""

from collections.abc import Callable
from dataclasses import dataclass

from ratefive_models.data import Floats, Mask, Rows

# From a person and some films, to a figure for each of those films.
Guess = Callable[[int, Rows], Floats]


@dataclass(frozen=True)
class Fitted:
    stars: Guess
    liking: Guess | None = None  # the chance of a like, if it has a better idea than its stars
    # From a person, a count and the allowed films, if it has a better idea than the most stars.
    choose: Callable[[int, int, Mask], Rows] | None = None
    note: str = ""  # what a reader must know to judge its scores


# Takes a `TrainingData`, and any settings by name. Raises `UnfitDataError`.
Method = Callable[..., Fitted]
