import re

import pytest

from ratefive.services.ratings import entries
from tests.support.forms import post
from tests.support.pages import film, films_on, press_undo, rate, words_of


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", [2, 1, 3]),
        ("sort=highest", [1, 3, 2]),
        ("sort=lowest", [2, 3, 1]),
        ("sort=title", [1, 2, 3]),
        ("sort=year", [3, 2, 1]),
        ("q=BIRCH", [2]),
        ("q=nothing", []),
    ],
)
def test_ratings_are_sorted_and_searched(client, query, expected):
    rate(client, {3: 3, 1: 5, 2: 1})
    assert films_on(client.get(f"/ratings?{query}"), "row") == [film(client, n) for n in expected]


def test_paging_keeps_the_order(client, monkeypatch):
    monkeypatch.setattr(entries, "PAGE_SIZE", 2)
    rate(client, {3: 3, 1: 5, 2: 1})
    assert "sort=title&amp;page=2" in client.get("/ratings?sort=title").text
    assert films_on(client.get("/ratings?sort=title&page=2"), "row") == [film(client, 3)]


def test_a_removed_rating_can_be_had_back(client):
    rate(client, {1: 3.5})
    page = client.get(post(client, f"/films/{film(client, 1)}/remove", next="/ratings").location)
    assert films_on(page, "row") == []
    assert 'aria-label="3.5 stars" required checked' in press_undo(client, page).text


def test_a_dismissed_film_is_listed_and_can_be_taken_back(client):
    first = films_on(client.get("/picks"), "pick")[0]
    post(client, f"/films/{first}/mark", kind="dismissed")
    assert films_on(client.get("/ratings?list=dismissed"), "row") == [first]
    post(client, f"/films/{first}/remove")
    assert films_on(client.get("/ratings?list=dismissed"), "row") == []
    assert films_on(client.get("/picks"), "pick")[0] == first


def test_starting_over_counts_all_that_goes_and_ends_the_address_for_radarr(client):
    rate(client, {1: 5})
    post(client, f"/films/{film(client, 2)}/mark", kind="watchlist")
    post(client, "/export/lists/renew")
    address = re.search(r'value="http://localhost(/lists/[^"]+)"', client.get("/export").text)[1]
    words = words_of(client.get("/ratings/start-over"))
    assert "erases your 1 rating and 1 film on your watchlist" in words
    assert client.get(address).status_code == 200
    post(client, "/ratings/start-over")
    assert client.get(address).status_code == 404


def test_starting_over_asks_first_and_erases_only_ones_own(client, camps_app):
    other = camps_app.test_client()
    rate(other, {1: 5})
    rate(client, {1: 5, 2: 4})
    assert "erases your 2 ratings" in words_of(client.get("/ratings/start-over"))
    assert "2 of 5" in words_of(client.get("/"))
    post(client, "/ratings/start-over")
    assert "0 of 5" in words_of(client.get("/"))
    assert "1 of 5" in words_of(other.get("/"))
