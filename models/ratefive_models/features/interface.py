"""What every feature offers. tests/models/test_feature_contract.py holds each of them to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, TypeVar

from ratefive_models.content import Content
from ratefive_models.data import Floats, History, Rows

if TYPE_CHECKING:  # it needs scikit-learn, which serving does without
    from ratefive_models.features.panel import Panel

T = TypeVar("T")

Columns = dict[str, Floats]  # by name, each of shape (rows,)


@dataclass(frozen=True)
class Query:
    """One person's history, with what the stages have worked out from it so far."""

    history: History
    _done: dict[object, Any] = field(default_factory=dict)

    def once(self, fold_in: Callable[["Query"], T]) -> T:
        if fold_in not in self._done:
            self._done[fold_in] = fold_in(self)
        result: T = self._done[fold_in]
        return result


class Feature(Protocol):
    # Its columns, with the weights from which the ranker starts to learn. A data set that is too
    # small to learn from keeps these.
    WEIGHTS: ClassVar[dict[str, float]]

    @classmethod
    def fit(cls, panel: "Panel") -> Self: ...

    def for_films(self, rows: Rows, content: Content) -> Self:
        """The same feature for the films of `content`, whose rows here are `rows`.

        A film that nobody has rated gets its figures from `content.cold_start`.
        """

    def score(self, query: Query, rows: Rows) -> Columns:
        """A film's figures never depend on which other rows are asked for."""

    def credit(self, query: Query, rows: Rows, slopes: Columns) -> Floats:
        """What each rating adds to each film's score, shape (rows, ratings).

        `slopes` says how fast the score grows with each column.
        """
