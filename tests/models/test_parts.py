import json
from dataclasses import dataclass

import numpy as np
import pytest

from ratefive_models import persist


@dataclass(frozen=True)
class Note:
    stars: dict[float, int]
    genres: tuple[str, ...]


@dataclass(frozen=True)
class Extra:
    rows: np.ndarray


@dataclass(frozen=True)
class Whole:
    notes: list[Note]
    score: float | None
    extra: Extra | None = None


def round_trip(whole):
    arrays, values = persist.take_apart(whole)
    return persist.put_together(Whole, arrays, json.loads(json.dumps(values)))


def test_records_come_back_with_their_types():
    whole = Whole([Note({3.5: 2}, ("Drama",))], None)
    assert round_trip(whole) == whole


def test_an_optional_part_comes_back_and_needs_no_key_when_it_is_absent():
    assert round_trip(Whole([], np.float32(1), Extra(np.arange(3)))).extra.rows.tolist() == [
        0,
        1,
        2,
    ]
    assert persist.take_apart(Whole([], 1.0)) == ({}, {"notes": [], "score": 1.0})


@pytest.mark.parametrize("values", [{"notes": []}, {"notes": [{"stars": {}}], "score": 1}])
def test_values_of_another_shape_are_refused(values):
    with pytest.raises((KeyError, ValueError)):
        persist.put_together(Whole, {}, values)
