"""The question that follows a Play or a movie night."""

import re
from datetime import UTC, datetime
from io import BytesIO

import pytest
from sqlalchemy import event

from ratefive.services.ratings import viewings
from ratefive.store import tables
from tests.support.aged_films import AGE
from tests.support.crawling import Page
from tests.support.forms import post
from tests.support.pages import film, press_undo, rate
from tests.weekly.visiting import key_of, rows_in


def start(client, number):
    with client.application.extensions["site"].database.writing() as connection:
        viewings.note(connection, [key_of(client)], film(client, number))


def asked(client):
    """The film's number. Both pages must agree."""
    question = r"How was <cite><a[^>]*>\w+ Reel(\d+)x"
    on_rate, on_picks = (re.findall(question, client.get(page).text) for page in ("/", "/picks"))
    assert on_rate == on_picks
    return list(map(int, on_rate))


def test_it_is_asked_from_two_hours_to_two_weeks_after_the_start(ada, app, site, clock):
    start(ada, 20)
    clock.advance(hours=1, minutes=59)
    assert asked(ada) == []
    clock.advance(minutes=1)
    assert (asked(ada), asked(app.test_client())) == ([20], [])
    clock.advance(days=13)
    assert asked(ada) == [20]
    clock.advance(days=1)
    assert asked(ada) == []
    start(ada, 21)
    assert rows_in(site, tables.viewings) == 1


@pytest.mark.parametrize(
    ("button", "listed"), [("rate", "rated"), ("mark", "seen"), ("not-watched", None)]
)
def test_each_button_answers_it_and_the_next_film_waits_a_visit(ada, clock, button, listed):
    start(ada, 21)
    clock.advance(days=1)
    start(ada, 20)
    clock.advance(days=1)
    assert Page(ada, "/picks").form(f"/films/{film(ada, 20)}/{button}").send(ada).status_code == 303
    answered = ada.get("/picks").text
    assert "Reel20x</a></cite>?" in answered
    assert "not-watched" not in answered
    assert asked(ada) == [21]
    exported = ada.get("/export/everything").json["entries"]
    kinds = [each["kind"] for each in exported if each["movielens_id"] == 20]
    assert kinds == ([listed] if listed else [])


def test_a_rating_elsewhere_answers_it_and_undo_asks_again(ada, clock):
    start(ada, 20)
    clock.advance(days=1)
    post(ada, f"/films/{film(ada, 20)}/mark", kind="watchlist")
    assert asked(ada) == [20]
    rate(ada, {20: 3})
    toast = ada.get("/ratings")
    assert asked(ada) == []
    press_undo(ada, toast)
    assert asked(ada) == [20]


@pytest.mark.parametrize(
    ("name", "stars", "expected"), [("watched.csv", "", [20]), ("ratings.csv", "4", [])]
)
def test_imported_stars_answer_it_but_an_imported_seen_does_not(ada, clock, name, stars, expected):
    start(ada, 20)
    clock.advance(days=1)
    table = f"Date,Name,Year,Letterboxd URI{stars and ',Rating'}\n"
    table += f"2021-03-10,Sunny Reel20x,1980,https://boxd.it/x{stars and ',4'}\n"
    post(ada, "/import", file=(BytesIO(table.encode()), name))
    assert "Reel20x" in ada.get("/export/everything").text
    assert asked(ada) == expected


def test_a_rewatch_is_asked_about_unless_it_has_stars(ada, clock):
    post(ada, f"/films/{film(ada, 20)}/mark", kind="seen")
    clock.time = datetime.now(UTC)
    clock.advance(days=1)
    start(ada, 20)
    clock.advance(minutes=1)
    start(ada, 2)
    clock.advance(hours=3)
    assert asked(ada) == [20]


def test_one_film_is_asked_about_at_a_time_the_latest_first(ada, clock):
    for number in (20, 22, 20, 25):
        start(ada, number)
        clock.advance(hours=3)
    for number in (25, 20, 22):
        assert asked(ada) == [number]
        rate(ada, {number: 4})
        assert "Saved. You can still change it." in ada.get("/picks").text


def test_it_obeys_the_age_limit_and_goes_with_starting_over(ada, clock):
    for number in (20, 21):
        start(ada, number)
        clock.advance(hours=3)
    post(ada, "/account/age", age=AGE)
    assert asked(ada) == [20]
    post(ada, "/ratings/start-over")
    assert asked(ada) == []


def test_it_costs_no_transaction(ada, site, clock):
    start(ada, 20)
    clock.advance(days=1)
    asked(ada)
    begun = []
    event.listen(site.database.engine, "begin", begun.append)
    assert asked(ada) == [20]
    assert len(begun) == 2
