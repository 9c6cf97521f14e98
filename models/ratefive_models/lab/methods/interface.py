"""What every method is: a function from the known data to a predictor."""

from collections.abc import Callable
from dataclasses import dataclass

from ratefive_models.data import Floats, Mask, Rows

# From a person and some films, to a figure for each of those films.
Guess = Callable[[int, Rows], Floats]


@dataclass(frozen=True)
class Fitted:
    stars: Guess
    liking: Guess | None = None  # the chance of a like, where the method predicts one
    # Its own top list for a person, a count and the allowed films. Without it, stars decide.
    choose: Callable[[int, int, Mask], Rows] | None = None
    note: str = ""  # what a reader must know to judge its scores


# Takes a `TrainingData`, and any settings by name. Raises `UnfitDataError`.
Method = Callable[..., Fitted]
