from typing import get_args

import pytest

from ratefive.outside import film_facts
from ratefive.outside.certificates import min_age
from ratefive.starter.labels import Genre

CERTIFICATES = {
    0: "G, U, gb/U, GB-Uc, FSK-0, de/0, TV-G, nl/AL, ES-A, ES-APTA, fr/Tous publics, SE-Btl, 0+",
    7: "TV-Y7, TV-Y7-FV, se/7, K-7",
    8: "PG, gb/PG, US-PG, TV-PG, au/PG",
    12: "12A, gb/12A, DE-12, FSK 12, DE-FSK-12, jp/PG12, fr/-12, IN-UA, PT-M/12, ab 12",
    13: "PG-13, US-PG-13, us/PG-13, pg13, Rated PG-13, US:PG-13",
    14: "TV-14, ca/14A, IT-VM14",
    15: "GB-15, AU-M, au/MA15+, AU-MA 15+, mx/B-15",
    16: "FSK-16, de/16, nz/R16, NZ-M, 16+",
    17: "R, US-R, Rated R, TV-MA, US:Rated R",
    18: "NC-17, us/NC-17, X, gb/R18, GB-18, ca/R, IN-A, AU-R18+, kr/19, sg/R21",
    None: ", NR, Not Rated, Unrated, Approved, Passed, A, M, gb/E, N/A, 1990, 99, Family",
}


@pytest.mark.parametrize(("age", "spellings"), CERTIFICATES.items())
def test_a_certificate_gives_an_age(age, spellings):
    assert {each: min_age(each) for each in spellings.split(", ")} == dict.fromkeys(
        spellings.split(", "), age
    )


def test_each_of_the_catalogues_genres_is_itself():
    names = get_args(Genre)
    assert [film_facts.genres([name]) for name in names] == [(name,) for name in names]


@pytest.mark.parametrize(
    ("name", "genres"),
    [
        ("Science Fiction", "Sci-Fi"),
        ("Sci-Fi & Fantasy", "Fantasy Sci-Fi"),
        ("Action/Adventure", "Action Adventure"),
        ("Family", "Children"),
        ("Music", "Musical"),
        ("Komödie", "Comedy"),
        ("Fantascienza", "Sci-Fi"),
        ("Fantastique", "Fantasy"),
        ("History", ""),
        ("Award Winners", ""),
        ("Animals", ""),
    ],
)
def test_a_servers_genre_gets_the_catalogues_name(name, genres):
    assert film_facts.genres([name]) == tuple(genres.split())


@pytest.mark.parametrize("raw", [None, "", "0", "tt0000000", "nm0000042", "9" * 30, "-4", "٤٢"])
def test_a_senseless_id_is_none(raw):
    assert (film_facts.imdb_id(raw), film_facts.tmdb_id(raw)) == (None, None)


def test_endless_text_is_cut():
    assert film_facts.text("ab" * 1000, longest=6) == "ababa…"
