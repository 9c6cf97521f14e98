from collections import defaultdict

import pytest

from ratefive.domain.entries import Kind
from ratefive.formats.movielens import read_data_set
from ratefive.formats.records import ListedFilm
from ratefive.services.catalogue import films
from ratefive.services.datasets.loading import load
from ratefive.services.matching.identity import identify
from ratefive.services.ratings import entries
from ratefive.starter import RATINGS_ARCHIVE
from tests.support.data_sets import film_id, quietly


@pytest.mark.parametrize(
    ("later", "in_100k", "is_same"),
    [
        (("The Quiet Pier", 1995), ("Quiet Pier", 1996), True),
        (("Orbit: Episode IV", 1977), ("Orbit", 1977), True),
        (("Ann & Bo: A Close Call", 1995), ("A Close Call", 1995), True),
        (("Orbit II: The Return", 1982), ("Orbit: The Return", 1982), True),
        (("The Quiet Pier", 1954), ("The Quiet Pier", 1995), False),
        (("Orbit: The Return", 1978), ("Orbit", 1977), False),
        (("The Quiet Pier at Night 2", 1995), ("The Quiet Pier at Night", 1995), False),
    ],
)
def test_100ks_films_are_linked_by_title_and_year_whichever_came_first(later, in_100k, is_same):
    pair = [ListedFilm("1", *later, (), movielens_id=1), ListedFilm("2", *in_100k, ())]
    for first, second in (pair, pair[::-1]):
        known = identify([first], [], [], 1)
        assert identify([second], known.new_films, known.new_aliases, 2).film_ids == [2 - is_same]


def test_the_real_100k_lands_on_the_right_starter_films(test_data):
    """The answers come from 1M, which mostly spells titles as 100K does and has the later ids."""
    starter = identify(read_data_set(RATINGS_ARCHIVE).films, [], [], 1)
    by_movielens_id = {film.movielens_id: film.id for film in starter.new_films}
    answers = defaultdict(set)
    for film in read_data_set(test_data / "ml-1m-no-timestamps.zip").films:
        if film.movielens_id in by_movielens_id:
            answers[film.title, film.year].add(by_movielens_id[film.movielens_id])

    listed = read_data_set(test_data / "ml-100k.zip").films
    found = identify(listed, starter.new_films, starter.new_aliases, 100_000).film_ids
    checked = [(each, answers[f.title, f.year]) for f, each in zip(listed, found, strict=True)]
    assert sum(each in right for each, right in checked) >= 1399
    assert not [each for each, right in checked if right and each not in right and each < 100_000]


def test_a_visitors_entries_stay_on_their_films_from_release_to_release(
    starter_home, site_at, test_data
):
    site = site_at(starter_home)
    jumanji, goldeneye, star_wars, inception = (film_id(site, n) for n in (2, 10, 260, 79132))
    entries.rate(site, "ada", jumanji, 2)
    entries.rate(site, "ada", inception, 5)
    entries.mark(site, "ada", goldeneye, Kind.WATCHLIST)
    entries.mark(site, "ada", star_wars, Kind.DISMISSED)

    def said():
        now = entries.answers(site, "ada")
        return {f.imdb_id: (f.title, now[f.id]) for f in films.films_by_id(site, now).values()}

    before = said()
    for archive, audiences in (
        ("ml-100k.zip", [96, 131, 583, None]),
        ("ml-1m-no-timestamps.zip", [701, 888, 2991, None]),
        ("ml-latest-small.zip", [110, 132, 251, 143]),
    ):
        load(site, test_data / archive, quietly)
        listed = films.catalogue(site).audiences
        assert [listed.get(n) for n in (jumanji, goldeneye, star_wars, inception)] == audiences
        assert said() == before
        assert film_id(site, 2) == jumanji  # 100K's own 2 is GoldenEye
