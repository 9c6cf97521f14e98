import csv
import io

import pytest

from ratefive.services.recommending.predicting import predict
from ratefive_models.features.demographics import MOST_RATINGS_FOR_STARS
from tests.support.forms import post
from tests.support.pages import films_on, rate, words_of
from tests.support.town import COMEDIES, DRAMAS, SILENT_MAN, SILENT_WOMAN

YOUNG_WOMAN = {"age": 21, "gender": "female", "occupation": "student"}
RETIRED_MAN = {"age": 70, "gender": "male", "occupation": "retired"}


def api_picks(client, profile, stars=()):
    ratings = [{"movielens_id": film, "stars": 3} for film in stars]
    return client.post("/api/v1/picks", json={"ratings": ratings, "profile": profile})


@pytest.mark.parametrize(("profile", "genre"), [(YOUNG_WOMAN, "Horror"), (RETIRED_MAN, "Western")])
def test_someone_with_no_ratings_starts_from_people_like_them(town_client, profile, genre):
    post(town_client, "/profile", **profile)
    page, picks = town_client.get("/picks"), api_picks(town_client, profile).json["picks"]
    assert "from people like you" in words_of(page)
    assert films_on(page, "pick") == [pick["film"]["id"] for pick in picks]
    genres = [pick["film"]["genres"][0] for pick in picks]
    assert genre in genres
    assert set(genres) <= {genre, "Comedy"}


def test_a_profile_stops_counting_once_there_are_enough_ratings(town_client):
    many = [*DRAMAS, *COMEDIES][: MOST_RATINGS_FOR_STARS + 1]
    for films, is_alike in ((many[:-1], False), (many, True)):
        one, other = (api_picks(town_client, own, films).json for own in (YOUNG_WOMAN, {}))
        assert (one == other) is is_alike


def test_predict_starts_a_person_with_no_ratings_from_their_groups(town_site):
    pairs = f"userId,movieId\n{SILENT_WOMAN},1\n999,1\n{SILENT_MAN},1\n"
    result = predict(town_site, pairs.encode())
    woman, stranger, man = (float(r["rating"]) for r in csv.DictReader(io.StringIO(result.table)))
    assert woman - 0.5 > stranger > man + 0.5
    assert result.unknown_people == 1


def test_a_profile_is_kept_exported_and_forgotten(town_client):
    post(town_client, "/profile", age=" 21 ", gender="female", occupation="")
    assert 'value="female" selected' in town_client.get("/profile").text
    exported = town_client.get("/export/everything").json["profile"]
    assert exported == {"age": 21, "gender": "female", "occupation": None}
    post(town_client, "/profile")
    assert "profile" not in town_client.get("/export/everything").json


@pytest.mark.parametrize(
    ("profile", "message"),
    [
        ({"age": 121}, "from 0 to 120"),
        ({"age": "young"}, "age"),
        ({"gender": "<b>"}, "use one of: female, male"),
        ({"occupation": "astronaut"}, "use one of: retired, student"),
    ],
)
def test_a_wrong_value_is_refused_by_name(town_client, profile, message):
    for answer in (post(town_client, "/profile", **profile), api_picks(town_client, profile)):
        assert (answer.status_code, message in answer.text) == (422, True)


def test_it_is_offered_on_the_account_page_alone_and_only_where_it_can_help(town_client, client):
    rate(town_client, {1: 5})
    assert [p for p in ("/", "/picks", "/account") if "/profile" in town_client.get(p).text] == [
        "/account"
    ]
    assert "/profile" not in client.get("/account").text
    assert "changes nothing here" in words_of(client.get("/profile"))


def test_starting_over_forgets_the_profile_too(town_client):
    post(town_client, "/profile", **YOUNG_WOMAN)
    post(town_client, "/ratings/start-over")
    assert "people like you" not in words_of(town_client.get("/picks"))
