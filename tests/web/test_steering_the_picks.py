import pytest
from flask import request, url_for

from ratefive.services.recommending.steering import MOST_PASSED_OVER, Steering
from ratefive.web import create_app
from ratefive.web.steering import query, read
from tests.support.forms import post
from tests.support.pages import address_of, film, films_on, follow, press_undo, rate, words_of

LOVES = dict.fromkeys((1, 260, 296, 593, 2571), 5)
ASKED = {
    "genres": ["Western", "War"],
    "without_genres": ["Comedy"],
    "year_from": 1950,
    "year_to": 1989,
    "max_runtime": 130,
    "language": "English",
    "gems": 0.5,
}
LABELS = (
    "Western or War",
    "No Comedy",
    "1950 to 1989",
    "Up to 2 h 10 min",
    "In English",
    "More hidden gems",
)


@pytest.fixture(scope="module")
def starter_app(starter_site):
    return create_app(starter_site.settings)


@pytest.fixture
def fan(starter_app):
    client = starter_app.test_client()
    rate(client, LOVES)
    return client


def labels_on(page):
    return [label for label in LABELS if f"Clear: {label}" in words_of(page)]


def test_an_address_gives_back_the_steering_that_made_it(starter_app):
    steering = Steering(
        genres=["War", "Film-Noir"],
        without_genres=["Comedy"],
        year_from=0,
        year_to=1989,
        max_runtime=95,
        language="Old English",
        gems=-0.5,
        from_watchlist=True,
    )
    for each in (steering, Steering(passed_over=(7, 3)), Steering()):
        with starter_app.test_request_context():
            address = url_for("picks.page", **query(each))
        with starter_app.test_request_context(address):
            assert read(request.args) == each
    assert address == "/picks"


def test_the_page_steers_as_the_api_does(fan):
    ratings = [{"movielens_id": each, "stars": stars} for each, stars in LOVES.items()]
    picks = fan.post("/api/v1/picks", json={"ratings": ratings, **ASKED}).json["picks"]
    page = fan.get("/picks", query_string=ASKED)
    assert films_on(page, "pick") == [pick["film"]["id"] for pick in picks]
    assert len(picks) == 5
    assert '<option value="130" selected>' in page.text


def test_fields_left_empty_steer_nothing(fan):
    page = fan.get("/picks", query_string=dict.fromkeys(ASKED, ""))
    assert address_of(page) == address_of(fan.get("/picks"))


def test_each_choice_is_named_and_can_be_cleared_alone(fan):
    page = fan.get("/picks", query_string=ASKED)
    for label in LABELS:
        cleared = follow(fan, page, f"Clear: {label}")
        assert labels_on(cleared) == [each for each in LABELS if each != label]
    assert labels_on(follow(fan, page, "Clear all")) == []


@pytest.mark.parametrize(
    ("verb", "fields"), [("rate", {"stars": 3}), ("mark", {"kind": "dismissed"})]
)
def test_steering_lasts_through_an_answer_and_its_undo(fan, verb, fields):
    first = fan.get("/picks", query_string=ASKED)
    page = follow(fan, first, "Five more")
    before = films_on(page, "pick")
    answer = post(fan, f"/films/{before[0]}/{verb}", next=address_of(page), **fields)
    page = fan.get(answer.location)
    new, *kept = films_on(page, "pick")
    assert (kept, labels_on(page)) == (before[1:], list(LABELS))
    assert new not in before + films_on(first, "pick")
    page = press_undo(fan, page)
    assert (films_on(page, "pick"), labels_on(page)) == (before, list(LABELS))


def test_five_more_never_repeats_and_leads_back_the_same_way(fan):
    page, lists = fan.get("/picks"), []
    for _ in range(3):
        lists.append(films_on(page, "pick"))
        page = follow(fan, page, "Five more")
    assert len({each for shown in lists for each in shown}) == 15
    for shown in reversed(lists):
        page = follow(fan, page, "Previous five")
        assert films_on(page, "pick") == shown
    assert "Previous five" not in words_of(page)


def test_five_more_ends_where_an_address_is_full(fan):
    page = fan.get("/picks?passed_over=" + "-".join(map(str, range(1, MOST_PASSED_OVER + 1))))
    assert len(films_on(page, "pick")) == 5
    assert "Five more" not in words_of(page)


def test_when_few_films_fit_they_are_shown_with_the_reason_and_a_way_out(client):
    rate(client, dict.fromkeys((1, 2, 3, 11, 12), 4))
    page = client.get("/picks?genres=Drama&year_to=1985")
    assert set(films_on(page, "pick")) == {film(client, 4), film(client, 5)}
    words = words_of(page)
    assert "Only 2 films fit" in words
    assert "Clear “1985 or earlier” for 23 more" in words
    assert "Clear “Drama”" not in words
    assert len(films_on(follow(client, page, "Clear “1985 or earlier”"), "pick")) == 5


def test_the_page_says_when_an_unknown_runtime_or_language_leaves_films_out(fan):
    assert "whose runtime we don’t know is left out" in words_of(fan.get("/picks?max_runtime=180"))
    assert "whose language we don’t know" in words_of(fan.get("/picks?language=English"))
    assert "is left out" not in words_of(fan.get("/picks?genres=Drama"))


def test_when_two_choices_each_rule_out_everything_it_says_so(client):
    words = words_of(client.get("/picks?without_genres=Drama&year_to=1900"))
    assert "No film fits Clearing just one choice wouldn’t add any" in words


def test_after_the_last_films_that_fit_one_can_start_again(client):
    first = client.get("/picks?year_to=1986")
    last = follow(client, first, "Five more")
    assert "Only 1 more film fits You have been through the other 5." in words_of(last)
    assert address_of(follow(client, last, "Start again")) == address_of(first)


def test_a_filter_that_the_data_cannot_feed_is_not_offered(client):
    words = words_of(client.get("/picks"))
    assert "From year" in words
    assert "Longest runtime" not in words
    assert "Language" not in words


def test_wrong_steering_is_refused_by_name(client):
    for wrong, cause in {
        "genres=Noodles": "no genre called 'Noodles'",
        "without_genres=<b>x</b>": "no genre called '<b>x</b>'",
        "language=Elvish": "no language called 'Elvish'",
        "year_from=soon": "first year must be a whole number",
        "year_to=99999": "last year must be a whole number from 0 to 2999",
        "year_from=2000&year_to=1990": "swap them",
        "max_runtime=2h": "longest runtime",
        "max_runtime=0": "runtime must be from 1",
        "gems=lots": "dial",
        "gems=nan": "dial",
        "from_watchlist=maybe": "1 or 0 (from_watchlist)",
        "passed_over=1-x": "film id",
        "passed_over=" + "-".join(map(str, range(MOST_PASSED_OVER + 1))): "at most 400",
    }.items():
        response = client.get(f"/picks?{wrong}")
        assert response.status_code == 422, wrong
        assert cause in words_of(response)
