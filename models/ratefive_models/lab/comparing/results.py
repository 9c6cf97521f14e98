"""What a comparison and a search leave behind. Pages read these, so they import nothing heavy."""

from dataclasses import dataclass

from ratefive_models.data import Rows

TOP = 10


@dataclass(frozen=True)
class Scores:
    """A score is None where the held-out ratings can't give it, as without a single dislike."""

    rmse: float
    mae: float
    # Of telling likes from dislikes.
    accuracy: float
    precision: float
    recall: float
    f1: float
    f_beta: float
    auc: float | None
    # Of the top ten, against each person's held-out likes.
    top_precision: float | None
    top_recall: float | None
    popularity: float | None  # the share of people who rated a pick, on average
    variety: float  # different films over all lists
    fit_seconds: float
    predict_seconds: float  # for the held-out ratings


@dataclass(frozen=True)
class Shapes:
    """What the charts draw, from the first fold."""

    false_alarms: list[float]  # the ROC curve's x
    hits: list[float]  # and its y
    confusion: list[list[int]]  # rows: disliked, liked. Columns: guessed so
    guesses_by_stars: dict[float, list[float]]  # evenly spaced quantiles


@dataclass(frozen=True)
class MethodResult:
    name: str
    note: str
    scores: Scores  # the mean over the folds
    rmse_by_fold: list[float]
    shapes: Shapes


@dataclass(frozen=True)
class Comparison:
    methods: list[MethodResult]
    left_out: dict[str, str]  # each method's reason
    top_tens: Rows  # (methods, listed people, TOP) from the first fold; NO_FILM where films ran out


@dataclass(frozen=True)
class Candidate:
    settings: dict[str, int | float]
    rmse: float | None  # None if training diverged
    seconds: float
