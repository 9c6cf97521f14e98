"""What a script does with a member's token."""

import io

import pytest
from sqlalchemy import func, select

from ratefive.store import entries, tables
from tests.support.accounts import make_api_token, rated, script_with, send, sign_up
from tests.support.forms import post
from tests.support.pages import film, rate

RATINGS, PICKS = "/api/v1/me/ratings", "/api/v1/me/picks"
FIRST_CAMP = {1: 5, 2: 5, 3: 5, 11: 1, 12: 1}


@pytest.fixture
def script(camps_app, client, quick_hashes):
    return script_with(camps_app, make_api_token(sign_up(client, "Ann")))


def named(stars_by_number):
    return [{"movielens_id": number, "stars": stars} for number, stars in stars_by_number.items()]


def save(script, stars_by_number, **rest):
    return script.post(RATINGS, json={"ratings": named(stars_by_number), **rest})


def stars_in(page):
    return {each["film"]["movielens_id"]: each["stars"] for each in page["ratings"]}


def stored(script):
    return stars_in(script.get(RATINGS).json)


def entry_count(script):
    with script.application.extensions["site"].database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(tables.entries))


def test_the_pages_and_a_script_share_one_members_ratings(camps_app, client, script):
    rate(camps_app.test_client(), {9: 1})
    rate(client, {1: 2, 2: 3})
    by_any_id = [
        {"film_id": film(client, 1), "stars": 4.5},
        {"imdb_id": "tt9000003", "stars": 1},
        {"tmdb_id": 700003, "stars": 0.5},
    ]
    assert script.post(RATINGS, json={"ratings": by_any_id}).json["saved"] == 2
    assert stored(script) == {1: 4.5, 2: 3, 3: 0.5}
    assert rated(client) == {film(client, number) for number in (1, 2, 3)}


def test_saving_the_same_again_adds_no_entries(client, script):
    post(client, "/import", file=(io.BytesIO(b"imdbId,Rating10\ntt9000001,10\n"), "old.csv"))
    assert save(script, FIRST_CAMP).json == {"saved": 4, "unchanged": 1, "skipped": []}
    assert save(script, FIRST_CAMP).json == {"saved": 0, "unchanged": 5, "skipped": []}
    assert entry_count(script) == 5
    undated = [each["rated_at"] is None for each in script.get(RATINGS).json["ratings"]]
    assert undated == [True, False, False, False, False]


def test_changing_stars_all_day_takes_no_more_room(script):
    for turn in range(2 * entries.STEPS_OF_UNDO):
        save(script, {1: 1 + turn % 2})
    assert (stored(script), entry_count(script)) == ({1: 2}, entries.STEPS_OF_UNDO + 1)


@pytest.mark.parametrize("wrong", [{999: 4}, {4: 4.2}])
def test_one_wrong_rating_saves_none(script, wrong):
    assert save(script, FIRST_CAMP | wrong).status_code == 422
    assert stored(script) == {}


def test_a_failure_midway_saves_none(script, monkeypatch):
    def fail(*_arguments):
        raise RuntimeError

    monkeypatch.setattr(entries, "recount", fail)
    assert save(script, FIRST_CAMP).status_code == 500
    assert entry_count(script) == 0


def test_unknown_films_can_be_skipped(script):
    report = save(script, {1: 5, 999: 4, 2: 3}, skip_unknown=True).json
    assert [(each["position"], each["movielens_id"]) for each in report["skipped"]] == [(1, 999)]
    assert (report["saved"], stored(script)) == (2, {1: 5, 2: 3})


def test_removing_takes_the_stars_alone_and_can_be_repeated(client, script):
    save(script, {1: 5, 2: 4})
    send(client, f"/films/{film(client, 1)}/mark", kind="watchlist")
    for _ in range(2):
        assert script.delete(f"{RATINGS}?imdb_id=tt9000001").status_code == 204
    assert stored(script) == {2: 4}
    (wished,) = script.get(f"{PICKS}?from_watchlist=true").json["picks"]
    assert wished["film"]["movielens_id"] == 1
    assert save(script, {1: 5}).json["saved"] == 1
    assert stored(script) == {1: 5, 2: 4}


def test_pages_miss_no_rating_when_an_earlier_one_is_removed(script):
    save(script, dict.fromkeys(range(1, 7), 4))
    first = script.get(f"{RATINGS}?count=3").json
    script.delete(f"{RATINGS}?movielens_id=1")
    second = script.get(f"{RATINGS}?count=3&after={first['next_after']}").json
    assert [*stars_in(first), *stars_in(second)] == [1, 2, 3, 4, 5, 6]
    assert second["next_after"] is None
    assert script.get(f"{RATINGS}?after={2**53}").json["ratings"] == []


@pytest.mark.parametrize(
    ("method", "address", "cause"),
    [
        ("GET", f"{RATINGS}?count=1001", "1000"),
        ("GET", f"{RATINGS}?page=2", "page"),
        ("DELETE", RATINGS, "name the film"),
        ("DELETE", f"{RATINGS}?movielens_id=999", "movielens_id 999"),
        ("GET", f"{PICKS}?genre=Drama", "genre"),
        ("GET", f"{PICKS}?gems=2", "gems"),
    ],
)
def test_a_wrong_address_is_a_422_that_names_the_cause(script, method, address, cause):
    response = script.open(address, method=method)
    assert (response.status_code, cause in response.json["message"]) == (422, True)


def test_a_save_has_the_limits_of_other_calls(script):
    assert script.post(RATINGS, json={"ratings": named({1: 4}) * 20_001}).status_code == 422
    assert script.post(RATINGS, data=b" " * 8_000_001).status_code == 413


def test_picks_are_those_for_the_members_own_answers_and_are_steered(client, script):
    save(script, FIRST_CAMP)
    send(client, f"/films/{film(client, 4)}/mark", kind="seen")
    steering = {"count": 3, "passed_over": [film(client, 5), film(client, 6)]}
    body = {"ratings": named(FIRST_CAMP), "seen": [{"movielens_id": 4}], **steering}
    found = script.get(PICKS, query_string=steering).json
    assert found == script.post("/api/v1/picks", json=body).json
    assert len(found["picks"]) == 3
    assert {each["film"]["movielens_id"] for each in found["picks"]} <= {7, 8, 9, 10}


def test_the_openapi_document_says_which_calls_need_a_token(client):
    document = client.get("/openapi.json").json
    assert document["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    for path, calls in document["paths"].items():
        for call in calls.values():
            assert ("security" in call) == ("401" in call["responses"]) == ("/me/" in path)
