import pytest

from tests.support.forms import post
from tests.support.pages import address_of, film, films_on, press_undo, rate, words_of

JSON = {"Accept": "application/json"}


def test_the_first_screen_offers_films_and_no_prediction(client):
    page = client.get("/")
    assert len(set(films_on(page, "card"))) == 12
    assert "0 of 5" in words_of(page)
    assert "probably" not in page.text


@pytest.mark.parametrize(
    ("verb", "fields"), [("rate", {"stars": 3.5}), ("mark", {"kind": "unseen"})]
)
def test_an_answer_replaces_just_that_card_and_undo_brings_it_back(client, verb, fields):
    page = client.get("/")
    before = films_on(page, "card")
    answer = post(client, f"/films/{before[3]}/{verb}", next=address_of(page), **fields)
    page = client.get(answer.location)
    after = films_on(page, "card")
    assert after[3] not in before
    assert after[:3] + after[4:] == before[:3] + before[4:]
    assert films_on(press_undo(client, page), "card") == before


def test_only_the_fifth_rating_leads_to_the_picks(client):
    assert [rate(client, {n: 4}).location for n in (1, 2, 3, 4, 4, 5, 5, 6)] == [
        *["/"] * 5,
        "/picks",
        *["/"] * 2,
    ]
    assert "See my picks 6 rated" in words_of(client.get("/"))


def test_the_script_is_told_where_to_go(client):
    answer = post(client, f"/films/{film(client, 1)}/rate", stars=4, next="/ratings", headers=JSON)
    assert answer.json == {"location": "/ratings"}


def test_films_that_have_gone_from_an_old_address_are_replaced(client):
    cards = films_on(client.get(f"/?showing=999999-{film(client, 7)}-{film(client, 7)}"), "card")
    assert cards[1] == film(client, 7)
    assert len(set(cards)) == 12


def test_nobody_can_undo_another_visitors_rating(client, camps_app):
    rate(client, {1: 5})
    assert post(camps_app.test_client(), "/entries/1/undo").status_code == 404
    assert "1 of 5" in words_of(client.get("/"))
    assert post(client, "/entries/1/undo").status_code == 303
