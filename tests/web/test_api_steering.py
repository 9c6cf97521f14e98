import pytest

from ratefive.services.catalogue.films import catalogue
from ratefive.web import create_app

LOVES = [{"movielens_id": n, "stars": 5} for n in (1, 260, 296, 593, 2571)]


@pytest.fixture(scope="module")
def ask(starter_site):
    client = create_app(starter_site.settings).test_client()
    return lambda **body: client.post("/api/v1/picks", json={"ratings": LOVES, **body})


def films(response):
    return [pick["film"] for pick in response.json["picks"]]


def ids(response):
    return [film["id"] for film in films(response)]


def test_filters_hold_together(ask):
    found = ask(
        genres=["western", "War"],
        without_genres=["Comedy"],
        year_from=1950,
        year_to=1979,
        max_runtime=110,
        count=20,
    )
    assert (len(films(found)), found.json["held_back_by"]) == (20, None)
    for film in films(found):
        assert {"Western", "War"} & set(film["genres"])
        assert "Comedy" not in film["genres"]
        assert 1950 <= film["year"] <= 1979
        assert film["runtime"] <= 110


@pytest.mark.parametrize(
    ("language", "in_it", "with_a_few_lines"),
    [
        ("French", "Amelie", {"Inception", "Inglourious Basterds"}),
        ("German", "Run Lola Run", {"Life Is Beautiful"}),
        ("Russian", "Andrei Rublev", {"Godzilla"}),
    ],
)
def test_a_few_lines_in_a_language_do_not_make_a_film_of_that_language(
    ask, language, in_it, with_a_few_lines
):
    titles = {film["title"] for film in films(ask(language=language, count=100))}
    assert in_it in titles
    assert not titles & with_a_few_lines


def test_a_film_that_was_seen_is_not_picked(ask):
    first = ids(ask())[0]
    assert first not in ids(ask(seen=[{"film_id": first}]))


def test_a_sequel_on_the_watchlist_does_not_wait_for_its_first_part(ask):
    terminator_2, gigli = {"movielens_id": 589}, {"movielens_id": 6587}
    found = ask(watchlist=[gigli, terminator_2], from_watchlist=True)
    assert [film["movielens_id"] for film in films(found)] == [589, 6587]


def test_five_more_are_other_films(ask):
    first = ids(ask())
    more = ids(ask(passed_over=first))
    assert len({*first, *more}) == 10


def test_the_dial_moves_from_famous_films_to_little_known_ones(ask, starter_site):
    audiences = catalogue(starter_site).audiences
    crowd, usual, gems = (sum(map(audiences.get, ids(ask(gems=dial)))) for dial in (-1, 0, 1))
    assert crowd >= usual > 2 * gems


def test_tonights_film_comes_from_the_watchlist_and_never_from_the_dismissed(ask):
    listed = [{"movielens_id": n} for n in (2, 858, 912)]
    found = ask(watchlist=listed, dismissed=listed[1:2], from_watchlist=True)
    assert {film["movielens_id"] for film in films(found)} == {2, 912}


def test_when_few_films_are_left_they_come_with_the_reason(client):
    rated = [{"movielens_id": n, "stars": 4} for n in (1, 2, 3, 11, 12)]
    body = {"ratings": rated, "genres": ["Drama"], "year_to": 1985}
    found = client.post("/api/v1/picks", json=body)
    assert {film["movielens_id"] for film in films(found)} == {4, 5}
    assert found.json["held_back_by"] == {"years": 23, "genres": 0}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"genres": ["Noodles"]}, "Noodles"),
        ({"genres": ["(no genres listed)"]}, "no genre called"),
        ({"language": "Elvish"}, "Elvish"),
        ({"year_from": 2000, "year_to": 1990}, "swap"),
        ({"max_runtime": 0}, "runtime"),
        ({"gems": 2}, "gems"),
        ({"gems": True}, "not numbers"),
        ({"genres": ["Science fiction"]}, "Romance, Sci-Fi, Thriller"),
        ({"passed_over": [1] * 401}, "400"),
        ({"genre": "Drama"}, "genre"),
    ],
)
def test_wrong_steering_is_refused_by_name(ask, body, cause):
    response = ask(**body)
    assert response.status_code == 422
    assert cause in response.json["message"]
