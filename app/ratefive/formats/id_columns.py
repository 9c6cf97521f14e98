"""Whole columns of ids as numbers, so that ratings move as arrays. NaN marks a cell to look at."""

from typing import Any, Protocol

import numpy as np
import pandas as pd

from ratefive.formats.cells import parse_id, parse_whole_number

_WHOLE_NUMBER_LIMIT = 1e15  # as in `parse_whole_number`


class Ids(Protocol):
    def plain(self, cells: "pd.Series[Any]") -> "pd.Series[float]": ...
    def parse(self, text: str) -> int: ...
    def spell(self, number: int) -> str: ...


class NumberIds:
    """Each id is its own number."""

    def plain(self, cells: "pd.Series[Any]") -> "pd.Series[float]":
        return whole_numbers(cells, _WHOLE_NUMBER_LIMIT)

    def parse(self, text: str) -> int:
        return parse_whole_number(text)

    def spell(self, number: int) -> str:
        return str(number)


class TextIds:
    """Ids are numbered as they are met."""

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._numbers: dict[str, int] = {}

    def plain(self, cells: "pd.Series[Any]") -> "pd.Series[float]":
        codes, distinct = pd.factorize(cells)
        # An empty cell has the code -1, and so gets the NaN at the end.
        numbers = np.array([*map(self._number_or_nan, distinct), np.nan])
        return pd.Series(numbers[codes], cells.index)

    def parse(self, text: str) -> int:
        spelling = parse_id(text)
        if spelling not in self._numbers:
            self._numbers[spelling] = len(self._texts)
            self._texts.append(spelling)
        return self._numbers[spelling]

    def spell(self, number: int) -> str:
        return self._texts[number]

    def _number_or_nan(self, cell: str) -> float:
        try:
            return self.parse(text) if (text := cell.replace("\0", "").strip()) else np.nan
        except ValueError:
            return np.nan


def plain_numbers(cells: "pd.Series[Any]") -> "pd.Series[float]":
    if cells.dtype == bool:  # pandas would count "true" as 1
        return pd.Series(np.nan, index=cells.index)
    return pd.to_numeric(cells, errors="coerce").astype(np.float64)


def whole_numbers(cells: "pd.Series[Any]", limit: float) -> "pd.Series[float]":
    numbers = plain_numbers(cells)
    return numbers.where(numbers.between(0, limit, inclusive="left") & (numbers == numbers.round()))
