import numpy as np
import pytest

from ratefive_models.content.series import find_series
from ratefive_models.data import Description

CAST = ("Ann Ash", "Bo Birch", "Cy Cedar", "Ed Elm")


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
def test_a_number_or_two_subtitles_mark_a_sequel(first, sequel):
    assert list(series_of(first, sequel).first_parts) == [1, 1]


@pytest.mark.parametrize(
    ("first", "sequel", "shared"),
    [("Harbour", "Harbours", 1), ("Harbour", "Harbour Returns", 3), ("Tide In", "Tide Out", 4)],
)
def test_a_like_title_marks_a_sequel_only_with_people_in_common(first, sequel, shared):
    assert list(series_of(first, sequel, (CAST, CAST[:shared])).first_parts) == [1, 1]
    assert list(series_of(first, sequel, (CAST, ("Di Dale",))).first_parts) == [0, 1]


@pytest.mark.parametrize("title", ["Orbit 2049", "Orbit Island", "Orbit"])
def test_a_namesake_or_remake_stands_by_itself(title):
    assert list(series_of("Orbit", title).first_parts) == [0, 1]


def test_a_subtitle_alone_only_makes_a_sequel_likely():
    series = series_of("Harbour", "Harbour: The Parody")
    assert (list(series.first_parts), list(series.previous_parts)) == ([0, 1], [1, 1])


@pytest.mark.parametrize(
    ("title", "first_part"),
    [
        ("All About My Mother", None),
        ("Seven Years in Tibet", None),
        ("Mission to Mars", None),
        ("Manhattan Murder Mystery", None),
        ("Dracula: Dead and Loving It", None),
        ("Monty Python's Life of Brian", None),
        ("Father of the Bride Part II", ("Father of the Bride", 1991)),
        ("The Matrix Reloaded", ("The Matrix", 1999)),
        ("The Bourne Ultimatum", ("The Bourne Identity", 2002)),
    ],
)
def test_only_a_true_sequel_waits_and_for_its_own_first_part(
    starter, recommender, best_known, title, first_part
):
    [row] = best_known(lambda film: film.title == title, 1)
    first = starter.films[recommender.content.series.first_parts[row]]
    assert (first.title, first.year) == (first_part or (title, starter.films[row].year))


def test_the_sequel_of_a_remake_waits_for_the_remake():
    versions = ("Harbour", 1950), ("Harbour", 1991), ("Harbour Part II", 1995)
    films = [Description(title, year, cast=CAST) for title, year in versions]
    assert list(find_series(films, np.full(3, 10, np.int32)).first_parts) == [0, 1, 1]


def test_a_forgotten_version_need_not_be_seen_first():
    series = series_of("Harbour", "Harbour: The Beginning", audience=(3, 200))
    assert list(series.first_parts) == [0, 1]
    assert series.labels[0] == series.labels[1]
