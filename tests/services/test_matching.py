from dataclasses import replace

import pytest

from ratefive.entries import Kind
from ratefive.personal import PersonalRow
from ratefive.services.catalogue.films import films_by_id
from ratefive.services.catalogue.loading import load
from ratefive.services.catalogue.matching import match
from ratefive.services.site import open_site
from ratefive.settings import Settings
from tests.support.data_sets import quietly, write_data_set
from tests.support.reading import read

TITLES = [
    "Quiet Pier, The (Quai tranquille, Le) (1999)",
    "Orbit 2049 (2017)",
    "Paper Moons (2001)",
    "Paper Moons (1962)",
    "Twin (2000)",
    "Twin (2000)",
    "Café Twelve (1994)",
    "Harbour: Episode II - The Tide Turns Back (1980)",
    "Undated",
    "Owls of the Northern Forest 2 (2005)",
    "Lantern (2010)",
]


def load_titles(site, folder, numbered):
    films = [(n, title, "Drama") for n, title in numbered]
    links = [(n, n, 100 + n) for n, _ in numbered]
    load(site, write_data_set(folder, films, [(1, films[0][0], 4)], links), quietly)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = open_site(Settings(home=tmp_path_factory.mktemp("home")))
    load_titles(site, tmp_path_factory.mktemp("films"), list(enumerate(TITLES, start=1)))
    yield site
    site.database.close()


def outcome(site, title, year=None, **fields):
    """The film's number in the data set, the numbers of its candidates, or the reason."""
    (found,) = match(site, [PersonalRow(1, title, Kind.SEEN, year=year, **fields)])
    films = films_by_id(site, [found.film_id] if found.film_id else found.candidates)
    numbers = {film.movielens_id for film in films.values()}
    return numbers.pop() if found.film_id else numbers or found.reason


@pytest.mark.parametrize(
    ("title", "year", "expected"),
    [
        ("The Quiet Pier", 1999, 1),
        ("quiet pier, the", 2000, 1),
        ("Le Quai Tranquille", 1999, 1),
        ("Quiet Pier", None, 1),
        ("Orbit 2049", 2017, 2),
        ("Orbit 2049", None, 2),
        ("Paper Moons", 1962, 4),
        ("Paper Moons", 2002, 3),
        ("Cafe 12", 1994, 7),
        ("Harbour", 1980, 8),
        ("The Tide Turns Back", 1980, 8),
        ("Undated", 1990, 9),
        ("Owls of the Nothern Forest II", 2005, 10),
        ("Lantern: The Movie", 2010, 11),
        ("Paper Moons", None, {3, 4}),
        ("Paper Moons", 2003, {3}),
        ("Twin", 2000, {5, 6}),
        ("Owls of the Northern Forest 3", 2005, {10}),
        ("Lantern: Behind the Scenes", 2010, {11}),
        ("The Lantern", 2011, {11}),
        ("The Lantern", None, {11}),
        ("Paper Moons", 1985, "not in the catalogue"),
        ("Twined", None, "not in the catalogue"),
        ("Nothing Like It", None, "not in the catalogue"),
        ("Orbit 2049", 2020, "too new"),
    ],
)
def test_a_title_and_year_find_their_film_or_say_why_not(site, title, year, expected):
    assert outcome(site, title, year) == expected


@pytest.mark.parametrize("ids", [{"imdb_id": "tt0000006"}, {"tmdb_id": 106}, {"movielens_id": 6}])
def test_an_id_outweighs_the_title(site, ids):
    assert outcome(site, "Paper Moons", 2001, **ids) == 6


@pytest.mark.parametrize("ids", [{"imdb_id": "tt0000099"}, {"tmdb_id": 99}])
def test_an_unknown_id_is_not_given_a_namesake(site, ids):
    assert outcome(site, "Paper Moons", 2001, **ids) == "not in the catalogue"


@pytest.mark.parametrize("ids", [{}, {"imdb_id": "tt0000003"}, {"tmdb_id": 103}])
def test_a_series_is_never_given_a_film(site, ids):
    assert outcome(site, "Paper Moons", 2001, is_film=False, **ids) == "not a film"


def test_a_new_data_set_adds_its_films_and_the_old_ones_still_match(empty_site, tmp_path):
    load_titles(empty_site, tmp_path / "old", [(1, "Lantern (2010)")])
    assert outcome(empty_site, "Orbit", 2020) == "too new"
    load_titles(empty_site, tmp_path / "new", [(2, "Orbit (2020)")])
    assert [outcome(empty_site, "Orbit", 2020), outcome(empty_site, "Lantern", 2010)] == [2, 1]


def test_real_imdb_exports_find_the_same_films_without_their_ids(starter_site, test_data):
    names = ("imdb-2016.csv", "imdb-2018-cp1252.csv", "imdb-watchlist.csv")
    files = [read((test_data / "exports" / name).read_bytes()) for name in names]
    rows = [row for file in files for row in file.rows]
    by_id = [each.film_id for each in match(starter_site, rows)]
    by_name = [
        each.film_id for each in match(starter_site, [replace(r, imdb_id=None) for r in rows])
    ]
    right = [ours == true for ours, true in zip(by_name, by_id, strict=True) if ours]
    assert sum(right) >= 0.98 * sum(map(bool, by_id)) > 300
    assert right.count(False) <= 0.005 * len(right)
