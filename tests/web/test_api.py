import pytest

FIRST_CAMP = [{"movielens_id": n, "stars": 5 if n < 10 else 1} for n in (1, 2, 3, 11, 12)]


def ask(client, ratings, **rest):
    return client.post("/api/v1/picks", json={"ratings": ratings, **rest})


def test_picks_come_with_stars_and_reasons_and_nothing_is_kept(client):
    response = ask(client, FIRST_CAMP)
    picks = response.json["picks"]
    assert len(picks) == 5
    assert {pick["film"]["movielens_id"] for pick in picks} <= set(range(4, 11))
    assert all(pick["predicted_stars"] > 3.5 and pick["because"] for pick in picks)
    assert "Set-Cookie" not in response.headers


def test_a_film_has_its_public_fields(client):
    film = client.get("/api/v1/films?q=cedar").json["films"][0]
    assert film == {
        "id": film["id"],
        "title": "Cedar",
        "year": 1983,
        "genres": ["Drama"],
        "movielens_id": 3,
        "imdb_id": "tt9000003",
        "tmdb_id": 700003,
        "runtime": None,
        "directors": None,
        "language": None,
        "min_age": None,
        "moods": [],
        "summary": None,
        "summary_credit": None,
        "unrated": False,
        "new": False,
    }


@pytest.mark.parametrize(
    "name",
    [
        {"movielens_id": "3"},
        {"imdb_id": "tt9000003"},
        {"imdb_id": "9000003"},
        {"imdb_id": 9000003},
        {"tmdb_id": 700003},
    ],
)
def test_any_of_its_ids_names_a_film(client, name):
    own_id = client.get("/api/v1/films?q=cedar").json["films"][0]["id"]
    expected = ask(client, [{"film_id": own_id, "stars": 5}]).json
    assert len(expected["picks"]) == 5
    assert ask(client, [{**name, "stars": 5}]).json == expected


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"ratings": [{"movielens_id": 999, "stars": 4}]}, "movielens_id 999"),
        ({"ratings": [{"film_id": 2**40, "stars": 4}]}, f"film_id {2**40}"),
        ({"ratings": [{"imdb_id": "tt0000001", "stars": 4}]}, "tt0000001"),
        ({"ratings": [{"film_id": 1, "movielens_id": 2, "stars": 4}]}, "different films"),
        ({"ratings": [{"stars": 4}]}, "name the film"),
        ({"ratings": [{"film_id": 1}]}, "stars"),
        ({"ratings": [{"film_id": 1, "stars": 7}]}, "stars"),
        ({"ratings": [{"film_id": 1, "stars": 4.2}]}, "stars"),
        ({"ratings": [{"film_id": 1, "stars": float("nan")}]}, "stars"),
        ({"ratings": [{"film_id": True, "stars": 4}]}, "film_id"),
        ({"ratings": [{"film_id": 1.5, "stars": 4}]}, "film_id"),
        ({"ratings": [], "count": 101}, "100"),
        ({"ratings": [{"film_id": 1, "stars": 4}] * 20_001}, "20000"),
        ({}, "ratings"),
        ([1], "body"),
    ],
)
def test_wrong_input_is_a_422_that_names_the_cause(client, body, cause):
    response = client.post("/api/v1/picks", json=body)
    assert response.status_code == 422
    assert cause in response.json["message"]


@pytest.mark.parametrize("body", [b"{", b"\xff", b"[" * 100_000, b"", b"1" * 5000])
@pytest.mark.parametrize("content_type", ["application/json", "text/plain"])
def test_a_body_that_is_not_json_is_refused(client, body, content_type):
    response = client.post("/api/v1/picks", data=body, content_type=content_type)
    assert 400 <= response.status_code < 500
    assert response.json["message"]


def test_broken_json_is_named(client):
    response = client.post("/api/v1/picks", data="{", content_type="application/json")
    assert "not valid JSON" in response.json["message"]


def test_the_most_ratings_are_taken(client):
    assert ask(client, FIRST_CAMP * 4000).json == ask(client, FIRST_CAMP).json


def skipped(path, position, **ids):
    unnamed = dict.fromkeys(("film_id", "movielens_id", "imdb_id", "tmdb_id"))
    return {"path": path, "position": position} | unnamed | ids


def test_unknown_films_can_be_skipped_in_every_list(client):
    ratings = [{"imdb_id": "tt0000001", "stars": 4}, *FIRST_CAMP, {"film_id": 2**40, "stars": 1}]
    lists = ("unseen", "watchlist", "seen", "dismissed")
    marked = dict.fromkeys(lists, ({"movielens_id": 4}, {"tmdb_id": 5}))
    known = {name: films[:1] for name, films in marked.items()}
    found = ask(client, ratings, **marked, skip_unknown=True).json
    assert found.pop("skipped") == [
        *(skipped(name, 1, tmdb_id=5) for name in lists),
        skipped("ratings", 0, imdb_id="tt0000001"),
        skipped("ratings", 6, film_id=2**40),
    ]
    assert found | {"skipped": []} == ask(client, FIRST_CAMP, **known).json
    assert ask(client, ratings).status_code == 422


def test_unknown_films_can_be_skipped_for_a_group(client):
    def for_two(ratings, **rest):
        people = [{"ratings": FIRST_CAMP}, {"ratings": ratings}]
        return client.post("/api/v1/group-picks", json={"people": people, **rest})

    longer = [*FIRST_CAMP, {"movielens_id": 999, "stars": 3}]
    report = {"skipped": [skipped("people.1.ratings", 5, movielens_id=999)]}
    assert for_two(longer, skip_unknown=True).json == for_two(FIRST_CAMP).json | report
    assert for_two(longer).status_code == 422


def test_ids_that_disagree_are_never_skipped(client):
    response = ask(client, [{"film_id": 1, "movielens_id": 2, "stars": 4}], skip_unknown=True)
    assert (response.status_code, "different films" in response.json["message"]) == (422, True)


def test_similar_titles_of_an_unknown_film_are_not_found(client):
    response = client.get("/api/v1/films/999/similar")
    assert (response.status_code, "999" in response.json["message"]) == (404, True)


def test_the_openapi_document_describes_the_api_alone(client):
    assert set(client.get("/openapi.json").json["paths"]) == {
        "/api/v1/picks",
        "/api/v1/group-picks",
        "/api/v1/films",
        "/api/v1/films/{film_id}/similar",
        "/api/v1/me/picks",
        "/api/v1/me/ratings",
    }
