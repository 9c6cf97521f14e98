"""Explore, with films that the data set has no ratings of. Here those are the private ones."""

import re

import pytest

from ratefive.domain.films import Film
from ratefive.services.training.trainer import train
from ratefive.store import films as stored_films
from tests.support.accounts import send
from tests.support.charts import charts_on
from tests.support.data_sets import quietly
from tests.support.libraries import PRIVATE, member_with
from tests.support.pages import words_of

COMEDY, WESTERN = PRIVATE[0], PRIVATE[-1]


def shelves_of(client, query=""):
    """Each shelf's name, with all its films."""
    page = client.get(f"/explore/shelves{query}")
    return {
        name: set(map(int, re.findall(r'data-film="(\d+)"', client.get(address).text)))
        for address, name in re.findall(r'<h2><a href="([^"]+)">([^<]+)', page.text)
    }


def shelved(client, query=""):
    return set().union(*shelves_of(client, query).values())


def test_taste_counts_every_rating_and_compares_only_where_there_is_a_crowd(ann):
    send(ann, f"/films/{WESTERN}/rate", stars=5)
    send(ann, f"/films/{COMEDY}/rate", stars=2)
    page = ann.get("/explore/taste")
    charts = charts_on(page)
    assert "From 2 of your ratings." in words_of(page)
    assert "You and the crowd" not in charts
    assert charts["Your genres"][0] == "Western is your favourite: you gave 5.0 stars to 1 film."

    send(ann, "/films/80/rate", stars=4)  # a western of 1980
    page = ann.get("/explore/taste")
    charts = charts_on(page)
    assert "From 3 of your ratings" in words_of(page)
    assert "to compare with 2 of them" in words_of(page)
    assert charts["You and the crowd"][1][1]["y"] == [4]
    assert charts["How you hand out stars"][0].startswith("67% of your ratings")
    assert re.search("4.5 stars to 2 films, .* to the 1 that they rated", charts["Your genres"][0])
    assert [set(trace["y"]) for trace in charts["Your decades"][1]] == [
        {"1980s (1)"},
        {"1980s (1)", "2070s (2)"},
    ]


def test_the_shelves_hold_a_whole_library_for_its_owner_alone(app, ann):
    shelves = shelves_of(ann, "?in_library=1")
    assert set().union(*shelves.values()) == {*range(1, 31), *PRIVATE}
    for film, kind in ((COMEDY, "comedies"), (WESTERN, "westerns")):
        assert [kind in name.lower() for name, own in shelves.items() if film in own] == [True]
    assert shelved(app.test_client()) == set(range(1, 101))


@pytest.mark.parametrize(("age", "expected"), [(6, set(PRIVATE)), (0, set())])
def test_an_age_holds_for_unrated_films(ann, age, expected):
    assert send(ann, "/account/age", age=age).status_code == 303
    assert shelved(ann) & set(PRIVATE) == expected
    assert ("Quixel" in ann.get(f"/explore?film={COMEDY}").text) == bool(expected)


def test_a_shelf_is_described_by_the_films_that_it_offers(app, attic):
    ben = member_with(app, "Ben", attic, [COMEDY])
    assert "1 film, 1 h 17 min." in words_of(ben.get("/explore/shelves?in_library=1"))
    send(ben, f"/films/{COMEDY}/rate", stars=5)
    assert shelves_of(ben, "?in_library=1") == {}
    assert "nothing new for you in our library" in words_of(
        ben.get("/explore/shelves?in_library=1")
    )


def test_an_unrated_film_is_found_on_the_map_by_its_owner_alone(app, ann):
    address = f"/explore?q=Quixel+Take{WESTERN}x"
    ((_, traces),) = charts_on(ann.get(address)).values()
    assert (traces[-1]["name"], traces[-1]["customdata"]) == ("Found", [WESTERN])
    assert "Nothing like" in words_of(app.test_client().get(address))


def test_a_later_film_that_is_like_no_other_has_a_shelf_but_no_place_on_the_map(app, site, attic):
    film = Film(PRIVATE[-1] + 1, "Untold", None, ())
    with site.database.writing() as connection:
        stored_films.add(connection, [film], "film")
    ben = member_with(app, "Ben", attic, [film.id])
    train(site, {}, quietly)
    assert shelved(ben, "?in_library=1") == {film.id}
    assert "on the map" not in words_of(ben.get(f"/films/{film.id}"))
    assert "Untold isn’t on the map yet" in words_of(ben.get(f"/explore?film={film.id}"))
