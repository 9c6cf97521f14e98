import re

import pytest

from tests.support.forms import post
from tests.support.pages import address_of, film, films_on, press_undo, rate, words_of

TASTE = {1: 5, 2: 5, 3: 4.5, 11: 1, 12: 0.5}


def test_the_page_gives_the_same_picks_as_the_api(client):
    rate(client, TASTE)
    ratings = [{"movielens_id": each, "stars": stars} for each, stars in TASTE.items()]
    picks = client.post("/api/v1/picks", json={"ratings": ratings}).json["picks"]
    page = client.get("/picks")
    assert films_on(page, "pick") == [pick["film"]["id"] for pick in picks]
    assert len(picks) == 5
    assert f"You’ll probably give it {picks[0]['predicted_stars']:.1f}" in words_of(page)
    assert all(pick["reason"] in re.sub("</?cite>", "", page.text) for pick in picks)


@pytest.mark.parametrize(
    ("verb", "fields"),
    [("rate", {"stars": 0.5}), ("mark", {"kind": "dismissed"}), ("mark", {"kind": "seen"})],
)
def test_an_answer_replaces_just_that_pick_and_undo_brings_it_back(client, verb, fields):
    rate(client, TASTE)
    page = client.get("/picks")
    before = films_on(page, "pick")
    answer = post(client, f"/films/{before[1]}/{verb}", next=address_of(page), **fields)
    page = client.get(answer.location)
    after = films_on(page, "pick")
    assert after[1] not in before
    assert after[:1] + after[2:] == before[:1] + before[2:]
    assert before[1] not in films_on(client.get("/picks"), "pick")
    assert films_on(press_undo(client, page), "pick") == before


def test_picks_follow_ratings_that_were_given_elsewhere(client):
    rate(client, TASTE)
    before = client.get("/picks")
    rate(client, {1: 1, 2: 1, 3: 0.5, 11: 5, 12: 5})
    after = films_on(client.get(address_of(before)), "pick")
    assert set(after) == set(films_on(client.get("/picks"), "pick"))
    assert not set(after) & set(films_on(before, "pick"))


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("year_from=2020", "The catalogue ends in 2010."),
        ("max_runtime=90", "We don’t know the runtime of 30 films that might fit"),
        ("max_runtime=90&year_to=1982", "We don’t know the runtime of 2 films that might fit"),
    ],
)
def test_an_empty_list_does_not_blame_the_visitor_for_the_catalogue(client, query, cause):
    words = words_of(client.get(f"/picks?{query}"))
    assert cause in words
    assert "what you asked for" not in words


def test_an_address_cannot_make_a_rated_film_a_pick(client):
    rate(client, TASTE)
    assert film(client, 1) not in films_on(client.get(f"/picks?showing={film(client, 1)}"), "pick")


def test_it_never_says_loved_of_a_film_that_was_only_liked(client):
    rate(client, {1: 3.5, 2: 3.5, 11: 1})
    words = words_of(client.get("/picks"))
    assert "you liked" in words.lower()
    assert "you loved" not in words.lower()


def test_with_fewer_than_five_ratings_it_says_how_many_more_to_give(client):
    assert "We don’t know your taste yet. Rate 5 films" in words_of(client.get("/picks"))
    rate(client, {1: 5, 2: 5})
    page = client.get("/picks")
    assert "first guess. Rate 3 more" in words_of(page)
    assert len(films_on(page, "pick")) == 5


def test_when_films_run_out_the_pages_say_so(client):
    rate(client, dict.fromkeys(range(1, 31), 4))
    assert "That’s all there is" in words_of(client.get("/picks"))
    assert "been through every film" in words_of(client.get("/"))


def test_a_pick_has_a_reason_even_when_nothing_was_liked(client):
    rate(client, {11: 1, 12: 1})
    assert len(set(re.findall('class="because">([^<]+)</', client.get("/picks").text))) == 5
