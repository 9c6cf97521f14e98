from dataclasses import replace

import pytest

from ratefive.domain.entries import Kind
from ratefive.domain.films import Film
from ratefive.domain.personal import PersonalRow
from ratefive.services.catalogue.films import catalogue, films_by_id
from ratefive.services.datasets.loading import load
from ratefive.services.matching.matcher import match
from ratefive.services.site import open_site
from ratefive.settings import Settings
from ratefive.store import films as stored_films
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
    "Edith Marlowe's The Salt Road (1983)",
    "Greta Holm's Letters (2003)",
    "Back in 45 Minutes (1998)",
    "Dr. Heron (1971)",
    "7 (2008)",
    "Copper Head (1986)",
    "The Wanderers (2012)",
    "Iron Choir 2: Mercy (Mercy) (2006)",
    "Deep Field 4 (2015)",
    "Sky Burning (1966)",
    "Paradigma (1969)",
    "Winter in Glass Town: Hers (2013)",
    "Glass Orchard (1990)",
    "Glass Orchard (1992)",
    "The 101 Kites (1961)",
]


def load_titles(site, folder, numbered):
    films = [(n, title, "Drama") for n, title in numbered]
    links = [(n, n, 100 + n) for n, _ in numbered]
    well_known = [(1, n, 4) for n, _ in numbered[:4]] + [(1, n, 4) for n, _ in numbered if n == 11]
    load(site, write_data_set(folder, films, well_known, links), quietly)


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
        ("The Quiet Pier", None, 1),
        ("The Quiet Pier", 1998, 1),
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
        ("Lantern", 2011, 11),
        ("Harbour: The Tide Turns Back", 1980, 8),
        ("The Salt Road", 1983, 12),
        ("Tom Reed's Lantern", 2010, 11),
        ("Back in Forty-Five Minutes", 1998, 14),
        ("Doctor Heron", 1971, 15),
        ("Copperhead", 1986, 17),
        ("Glass Orchard", 1990, 24),
        ("The One Hundred and One Kites", 1961, 26),
        ("Iron Choir: Mercy", 2006, 19),
        ("Undated", None, 9),
        ("Paper Moons", None, {3, 4}),
        ("Quiet Pier", None, {1}),
        ("Copper Head", None, {17}),  # too little known to be the one meant
        ("Lantern", 2009, {11}),
        ("Paradigma", 1970, {22}),
        ("The Salt Road", 1984, {12}),
        ("Letters", 2003, {13}),
        ("Molly's Lantern", 2010, {11}),
        ("Seven", 2008, {16}),
        ("Copperhead", 1985, {17}),
        ("Wanderer", 2012, {18}),
        ("Mercy", 2006, {19}),
        ("Deep Field Rising", 2015, {20}),
        ("Burning Sky", 1966, {21}),
        ("Pharadigm", 1969, {22}),
        ("Winter in Glass Town: His", 2013, {23}),
        ("Glass Orchard", 1993, {24, 25}),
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
def test_a_namesake_with_another_id_is_offered_only_in_the_same_year(site, ids):
    assert outcome(site, "Paper Moons", 2001, **ids) == {3}
    assert outcome(site, "Paper Moons", 2002, **ids) == "not in the catalogue"
    assert outcome(site, "Lantern", **ids) == "not in the catalogue"


@pytest.mark.parametrize("ids", [{}, {"imdb_id": "tt0000099"}, {"tmdb_id": 103}])
def test_a_series_is_never_given_a_film(site, ids):
    assert outcome(site, "Paper Moons", 2001, is_film=False, **ids) == "not a film"


def test_a_series_that_the_catalogue_lists_is_matched_by_its_id(site):
    assert outcome(site, "Paper Moons", 2001, is_film=False, imdb_id="tt0000003") == 3


def test_a_letterboxd_row_without_a_year_is_not_out_yet(site):
    assert outcome(site, "Lantern", source="Letterboxd") == {11}
    assert outcome(site, "Lantern", source="A table") == 11


@pytest.mark.parametrize("years", [(1999, 1998), (1998, 1999)])
def test_a_near_row_gives_way_to_an_exact_one_in_its_file(site, years):
    rows = [PersonalRow(1, "The Quiet Pier", Kind.SEEN, year=year) for year in years]
    found = dict(zip(years, match(site, rows), strict=True))
    assert (found[1998].film_id, found[1998].candidates) == (None, (found[1999].film_id,))


def test_an_added_film_moves_the_catalogues_last_year_for_matching_too(empty_site, tmp_path):
    load_titles(empty_site, tmp_path / "old", [(1, "Lantern (2010)")])
    with empty_site.database.writing() as connection:
        stored_films.add(connection, [Film(2, "Harbour Lights", 2024, (), movielens_id=2)], "film")
        stored_films.add_to_catalogue(connection, [2])
    assert catalogue(empty_site).last_year == 2024
    assert outcome(empty_site, "Orbit", 2020) == "not in the catalogue"
    assert outcome(empty_site, "Harbor Lights", 2024) == 2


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
