import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratefive.domain.errors import BadInputError
from ratefive.domain.films import Facts, Source
from ratefive.services.catalogue.films import catalogue, film, search
from ratefive.services.datasets.loading import load
from ratefive.store.films import put_facts
from tests.support.data_sets import film_id, quietly, write_data_set


@pytest.mark.parametrize(
    ("typed", "title", "year"),
    [
        ("matrix", "The Matrix", 1999),
        ("Matrix, The", "The Matrix", 1999),
        ("teh matrix", "The Matrix", 1999),
        ("up", "Up", 2009),
        ("amelie", "Amelie", 2001),
        ("AMÉLIE", "Amelie", 2001),
        ("le fabuleux destin", "Amelie", 2001),
        ("sen to chihiro", "Spirited Away", 2001),
        ("se7en", "Seven", 1995),
        ("shawshenk redemtion", "The Shawshank Redemption", 1994),
        ("godfater", "The Godfather", 1972),
        ("godfather 2", "The Godfather: Part II", 1974),
        ("pulp fic", "Pulp Fiction", 1994),
        ("spiderman", "Spider-Man", 2002),
        ("wall-e", "WALL·E", 2008),
        ("schindlers list", "Schindler's List", 1993),
        ("alien", "Alien", 1979),
        ("die hard", "Die Hard", 1988),
        ("star wars", "Star Wars: Episode IV - A New Hope", 1977),
        ("empire strikes back", "Star Wars: Episode V - The Empire Strikes Back", 1980),
        ("lord of the rings", "The Lord of the Rings: The Fellowship of the Ring", 2001),
        ("titanic", "Titanic", 1997),
        ("titanic 1953", "Titanic", 1953),
        ("Psycho (1998)", "Psycho", 1998),
        ("2001", "2001: A Space Odyssey", 1968),
        ("2012", "2012", 2009),
        ("twelve angry men", "12 Angry Men", 1957),
        ("apollo thirteen", "Apollo 13", 1995),
        ("rocky 5", "Rocky V", 1990),
        ("oceans 11", "Ocean's Eleven", 2001),
        ("Kill Bill: Volume 1", "Kill Bill: Vol. 1", 2003),
    ],
)
def test_the_film_that_was_meant_comes_first(starter_site, typed, title, year):
    found = search(starter_site, typed)
    assert (found.films[0].title, found.films[0].year, found.close) == (title, year, True)


@pytest.mark.parametrize("typed", ["Dune 2040", "qzxv", "lotr", "tarantino", "%"])
def test_a_film_that_the_catalogue_lacks_has_no_close_match(starter_site, typed):
    assert not search(starter_site, typed).close
    assert catalogue(starter_site).last_year == 2025


def test_moved_articles_and_numbers_in_titles_are_understood(empty_site, tmp_path):
    films = [(1, "Quiet Pier, The (1999)", "Drama"), (2, "Orbit 2049 (2017)", "Sci-Fi")]
    load(empty_site, write_data_set(tmp_path / "set", films, [(1, 1, 4)]), quietly)

    typed = ("The Quiet Pier 1999", "Orbit 2049", "Orbit 2049 2017")
    found = [search(empty_site, text).films[0] for text in typed]
    assert [(film.title, film.year) for film in found] == [
        ("The Quiet Pier", 1999),
        ("Orbit 2049", 2017),
        ("Orbit 2049", 2017),
    ]


@pytest.mark.parametrize("typed", ["Amber", "Amber 1990", "1990"])
def test_a_film_that_only_an_earlier_data_set_listed_is_not_found(empty_site, tmp_path, typed):
    for title in ("Amber (1990)", "Quarry (2005)"):
        folder = write_data_set(tmp_path / title, [(1, title, "Drama")], [(1, 1, 4)])
        load(empty_site, folder, quietly)
    assert len(catalogue(empty_site).films) == 2
    found = search(empty_site, typed)
    assert (found.films, found.close) == ([], False)


@given(st.text(max_size=200))
def test_any_text_finds_no_film_twice(starter_site, typed):
    ids = [film.id for film in search(starter_site, typed).films]
    assert len(set(ids)) == len(ids) <= 20


def test_a_text_past_the_limit_is_refused(starter_site):
    with pytest.raises(BadInputError, match="200 characters"):
        search(starter_site, "a" * 201)


def test_the_better_known_sequel_comes_next(starter_site):
    assert [film.title for film in search(starter_site, "alien").films[:2]] == ["Alien", "Aliens"]


def test_a_film_that_is_kept_at_hand_shows_new_facts_at_once(camps_site):
    amber = film_id(camps_site, 1)
    assert film(camps_site, amber).facts.runtime is None
    with camps_site.database.writing() as connection:
        put_facts(connection, Source.WIKIDATA, {amber: Facts(runtime=95)})
    assert film(camps_site, amber).facts.runtime == 95
