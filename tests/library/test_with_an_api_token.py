"""A token sees its member's library, and no other."""

import pytest

from tests.support import libraries
from tests.support.accounts import make_api_token, script_with
from tests.support.libraries import PRIVATE, TMDB

RATINGS = "/api/v1/me/ratings"
FILM = PRIVATE[0]


@pytest.fixture
def ann(app, attic):
    return libraries.member_with(app, "Ann", attic, [FILM, 2])


@pytest.fixture
def script(app, ann):
    return script_with(app, make_api_token(ann))


def test_picks_and_search_can_keep_to_the_library(script):
    picks = script.get("/api/v1/me/picks?in_library=true&new_to_me=false").json["picks"]
    assert {each["film"]["id"] for each in picks} == {FILM, 2}
    found = script.get("/api/v1/films?q=Ida Marsh&in_library=true").json["films"]
    assert {each["id"] for each in found} == {FILM, 2}


@pytest.mark.parametrize("skip_unknown", [False, True])
def test_anothers_film_is_reported_exactly_like_an_unknown_one(app, script, skip_unknown):
    def answers(caller, number):
        for ids in ({"film_id": number}, {"tmdb_id": TMDB + number}):
            ratings = {"ratings": [ids | {"stars": 4}]}
            bodies = {"me/ratings": ratings, "picks": ratings, "group-picks": {"people": [ratings]}}
            for call, body in bodies.items():
                sent = caller.post(f"/api/v1/{call}", json=body | {"skip_unknown": skip_unknown})
                yield sent.status_code, sent.text.replace(str(FILM), "999")

    assert {status for status, _ in answers(script, FILM)} == {200}
    other = script_with(app, make_api_token(libraries.member_with(app, "Bo")))
    assert list(answers(other, FILM)) == list(answers(other, 999))
    assert other.get(RATINGS).json["ratings"] == []


def test_a_rated_film_that_has_left_the_library_keeps_only_its_name(site, ann, script, attic):
    script.post(RATINGS, json={"ratings": [{"film_id": FILM, "stars": 4}]})
    assert "zorbly" in script.get(RATINGS).text
    libraries.stock(site, ann.link_id, attic, [2])
    (rating,) = script.get(RATINGS).json["ratings"]
    told = {name for name, value in rating["film"].items() if value}
    assert told <= {"id", "title", "year", "imdb_id", "tmdb_id", "unrated", "new"}
