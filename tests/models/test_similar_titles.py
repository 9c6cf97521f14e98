import tracemalloc

import numpy as np
import pytest

from benchmarks.data import starter
from ratefive_models.content.tfidf import RatingSummary
from ratefive_models.data import Description, Ratings
from ratefive_models.training import fit_content


def fit(films, fans=((0,),)):
    """Each entry of `fans` is one person's five-star films."""
    people, liked = zip(*((p, film) for p, own in enumerate(fans) for film in own), strict=True)
    ratings = Ratings.from_triples(
        people, liked, [5] * len(liked), person_count=len(fans), film_count=len(films)
    )
    return fit_content(films, RatingSummary.of(ratings)).similar


@pytest.fixture(scope="module")
def small():
    return fit(
        [
            Description("Aardvark", 1990, ("Comedy",)),
            Description("Night Shift", 1990, ("Horror",)),
            Description("Zed One", 1990, ("Horror",), tags=("zombies", "Siege")),
            Description("Zed Two", 1990, ("Horror",), tags=("Zombies", "siege")),
            Description("Blank", 1990),
            Description("Void", 1990),
        ]
    )


def test_the_closest_film_comes_first_and_never_the_film_itself(small):
    assert small.to(2, 10).tolist() == [3, 1]
    assert small.to(2, 1).tolist() == [3]


def test_films_with_nothing_known_are_not_alike(small):
    assert small.to(4, 10).tolist() == []


def test_only_allowed_films_are_given(small):
    assert small.to(2, 1, allowed=np.arange(6) != 3).tolist() == [1]


def test_a_catalogue_without_any_term_has_no_similar_titles():
    assert fit([Description("9"), Description("")]).to(0, 5).tolist() == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"title": "Orbit"}, {"title": "ORBIT II"}),
        ({"title": "Dawn", "series": "Orbit"}, {"title": "Dusk", "series": "Orbit"}),
        ({"tags": ("Cafés",)}, {"tags": ("night cafe",)}),
        ({"summary": "A lighthouse keeper vanishes."}, {"summary": "Life in two lighthouses."}),
        ({"directors": ("Ada Vale",)}, {"directors": ("Ada Vale",)}),
        ({"writers": ("Ada Vale",)}, {"writers": ("Ada Vale",)}),
        ({"cast": ("Ada Vale", "Bo Lind")}, {"cast": ("Bo Lind",)}),
    ],
)
def test_any_one_field_can_make_films_alike(one, other):
    films = [
        Description(**{"title": ""} | facts) for facts in (one, {"title": "The Pier II"}, other)
    ]
    assert fit(films).to(0, 5).tolist() == [2]


@pytest.mark.parametrize("summary", ["", "{} opens.", "In {}, nobody wins."])
def test_a_word_in_the_title_makes_no_films_alike(summary):
    films = [
        Description("Cellar", summary=summary.format("Cellar")),
        Description("Wine Cellar", summary="Wine Cellar follows two brothers."),
        Description("Cellar of Doom"),
    ]
    assert fit(films).to(0, 5).tolist() == []


def test_among_equal_matches_the_same_mood_comes_first():
    moods = [{"dark": 3}, {"cosy": 3}, {"dark": 2, "slow": 1}]
    dramas = [Description("", genres=("Drama",), moods=own) for own in moods]
    assert fit(dramas).to(0, 5).tolist() == [2, 1]


def test_among_equal_matches_shared_viewers_come_first_and_then_fame():
    dramas = [Description("", genres=("Drama",))] * 4
    fans = [(0, 3)] * 10 + [(2,)] * 20 + [(1,)]
    assert fit(dramas, fans).to(0, 5).tolist() == [3, 2, 1]


def test_a_large_catalogue_needs_little_memory():
    films = [Description("Film", genres=("Drama",), tags=(str(n // 2),)) for n in range(45_000)]
    tracemalloc.start()
    try:
        nearest = fit(films).to(40_000, 1)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert nearest.tolist() == [40_001]
    assert peak < 200e6


@pytest.fixture(scope="module")
def titles_like():
    data = starter()
    similar = fit_content(data.films, RatingSummary.of(data.ratings)).similar
    rows = {(film.title, film.year): row for row, film in enumerate(data.films)}
    return lambda *film: {data.films[row].title for row in similar.to(rows[film], 10)}


@pytest.mark.parametrize(
    ("title", "year", "expected"),
    [
        ("The Hobbit: An Unexpected Journey", 2012, {"The Lord of the Rings: The Two Towers"}),
        ("Alien", 1979, {"Aliens", "The Thing"}),
        ("Casablanca", 1942, {"Gone with the Wind", "The Philadelphia Story"}),
        ("Memories of Murder", 2003, {"Mother", "The Chaser"}),
        ("Fargo", 1996, {"The Big Lebowski", "Raising Arizona"}),
        ("Spirited Away", 2001, {"My Neighbor Totoro", "Princess Mononoke"}),
    ],
)
def test_well_known_films_find_the_films_that_a_person_would_name(
    titles_like, title, year, expected
):
    assert expected <= titles_like(title, year)
