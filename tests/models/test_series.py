import numpy as np
import pytest

from ratefive_models.data import Description
from ratefive_models.picks.series import find_series

TRIO = ("Ann Ash", "Bo Birch", "Cy Cedar")


def series_of(earlier, later, casts=((), ()), audience=(10, 10)):
    films = [
        Description(later, 1995, ("Drama",), cast=casts[1]),
        Description(earlier, 1990, ("Drama",), cast=casts[0]),
    ]
    return find_series(films, np.array(audience[::-1], np.int32))


@pytest.mark.parametrize(
    ("first", "sequel"),
    [
        ("The Harbour", "Harbour 2: High Tide"),
        ("Harbour", "Harbour III"),
        ("Harbour", "Harbour³"),
        ("Harbour", "Harbour Part II"),
        ("Harbour: Vol. 1", "Harbour: Vol. 2"),
        ("Tom Tide and the Pier", "Tom Tide and the Lighthouse"),
    ],
)
def test_a_number_or_subtitle_marks_a_sequel(first, sequel):
    assert list(series_of(first, sequel).first_parts) == [1, 1]


@pytest.mark.parametrize(
    ("first", "sequel", "shared"),
    [("Harbour", "Harbours", 1), ("Harbour", "Harbour Returns", 1), ("Tide In", "Tide Out", 3)],
)
def test_a_like_title_marks_a_sequel_only_with_people_in_common(first, sequel, shared):
    assert list(series_of(first, sequel, (TRIO, TRIO[:shared])).first_parts) == [1, 1]
    assert list(series_of(first, sequel, (TRIO, ("Di Dale",))).first_parts) == [0, 1]


@pytest.mark.parametrize("title", ["Orbit 2049", "Orbit Island", "Orbit"])
def test_a_namesake_or_remake_stands_by_itself(title):
    assert list(series_of("Orbit", title).first_parts) == [0, 1]


def test_a_forgotten_version_need_not_be_seen_first():
    series = series_of("Harbour", "Harbour: The Beginning", audience=(3, 200))
    assert list(series.first_parts) == [0, 1]
    assert series.labels[0] == series.labels[1]
