import re
import shutil

import pytest

from ratefive.services.catalogue.films import search
from ratefive.services.exploring import pairs
from ratefive.services.recommending import similar, steering
from ratefive.services.recommending.turns import Turn
from ratefive.settings import Settings
from ratefive.web import create_app
from tests.support.data_sets import film_id

FIGHT_CLUB, TOY_STORY, THE_SHINING, TITANIC = 2959, 1, 1258, 1721
DARK_FAVOURITES = (2571, 79132, FIGHT_CLUB, 296, 58559)


@pytest.fixture(scope="module")
def app(starter_original, tmp_path_factory):
    home = shutil.copytree(starter_original, tmp_path_factory.mktemp("moods") / "home")
    app = create_app(Settings(home=home))
    yield app
    app.extensions["site"].database.close()


@pytest.fixture
def site(app):
    return app.extensions["site"]


@pytest.fixture
def ask(app):
    ratings = [{"movielens_id": FIGHT_CLUB, "stars": 5}]
    return lambda **body: app.test_client().post("/api/v1/picks", json={"ratings": ratings} | body)


@pytest.fixture
def like(app, site):
    def get(film, **query):
        address = f"/api/v1/films/{film_id(site, film)}/similar"
        return app.test_client().get(address, query_string=query)

    return get


def picked(response):
    films = [pick["film"] for pick in response.json["picks"]]
    assert len(films) == 5
    return films


def test_picks_have_every_mood_asked_for_and_none_ruled_out(ask):
    for film in picked(ask(moods=["Funny", "romantic"], without_moods=["light"])):
        assert {"funny", "romantic"} <= set(film["moods"])
        assert "light" not in film["moods"]


@pytest.mark.parametrize("age", [0, 8])
def test_picks_are_known_to_suit_the_age(ask, age):
    assert all(film["min_age"] in range(age + 1) for film in picked(ask(suits_age=age)))


def test_a_short_list_names_the_moods_and_the_age_that_hold_it_back(ask):
    held_back = ask(moods=["violent", "gritty"], suits_age=0).json["held_back_by"]
    assert held_back.keys() == {"moods", "age"}
    assert all(held_back.values())


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"moods": ["IMAX"]}, "no mood called 'IMAX'. Try one of: cerebral"),
        ({"without_moods": ["sleepy"]}, "no mood called 'sleepy'"),
        ({"suits_age": -1}, "age must be a whole number"),
        ({"suits_age": "ten"}, "age must be a whole number"),
    ],
)
def test_a_wrong_mood_or_age_is_refused(ask, body, words):
    response = ask(**body)
    assert response.status_code == 422
    assert words in response.json["message"]


def test_imax_is_in_no_menu_but_can_be_asked_for(site, ask):
    menus = steering.choices(site)
    assert "Action" in menus.genres
    assert "cosy" in menus.moods
    assert "IMAX" not in menus.genres + menus.moods
    assert all("IMAX" in film["genres"] for film in picked(ask(genres=["IMAX"])))


def test_a_film_without_labels_has_inferred_moods(app):
    found = app.test_client().get("/api/v1/films?q=the+out-of-towners+1999").json["films"][0]
    assert (found["min_age"], found["moods"][0]) == (None, "funny")


def test_similar_titles_turn_as_asked(like, site):
    def degrees(mood, film, **turn):
        films = like(film, **turn).json["films"]
        assert len(films) == 10
        return {similar.moods_of(site, each["id"]).get(mood, 0) for each in films}

    assert degrees("funny", THE_SHINING, more="Funny") <= {2, 3}
    assert degrees("scary", THE_SHINING, less="scary") <= {0, 1}
    assert degrees("scary", THE_SHINING, more="scary") == {3}
    assert degrees("violent", TOY_STORY, less="violent") == {0}


def test_shorter_films_are_clearly_shorter_but_still_features(like):
    runtimes = [film["runtime"] for film in like(TITANIC, more="shorter").json["films"]]
    assert 60 <= min(runtimes) <= max(runtimes) <= 120


def test_similar_titles_suit_an_age(like):
    films = like(FIGHT_CLUB, suits_age=8).json["films"]
    assert [film["min_age"] in range(9) for film in films] == [True] * 10


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"more": "sleepy"}, "no mood called 'sleepy'"),
        ({"less": "shorter"}, "more=shorter"),
        ({"more": "dark", "less": "Dark"}, "both more and less dark"),
    ],
)
def test_a_turn_that_no_film_could_take_is_refused(like, query, words):
    response = like(TOY_STORY, **query)
    assert response.status_code == 422
    assert words in response.json["message"]


def test_only_turns_that_make_sense_are_offered(site):
    def offered(film):
        return {turn.wording for turn in similar.turns_for(site, film_id(site, film))}

    assert {"funnier", "shorter", "less scary"} <= offered(THE_SHINING)
    assert offered(TOY_STORY)
    assert not offered(TOY_STORY) & {"shorter", "less scary"}


@pytest.mark.parametrize("title", ["Room 2015", "Memories of Murder", "Parasite 2019"])
def test_a_dark_film_can_turn_lighter_and_no_mood_turns_both_ways(site, title):
    offered = similar.turns_for(site, search(site, title, 1).films[0].id)
    assert "lighter" in {turn.wording for turn in offered}
    assert len({turn.more or turn.less for turn in offered}) == len(offered)


def turned(site, title, more):
    film = search(site, title, 1).films[0]
    return similar.similar_titles(site, film.id, 50, turn=Turn(more))


@pytest.mark.parametrize(("title", "more"), [("Toy Story", "dark"), ("Seven 1995", "light")])
def test_a_film_at_one_end_can_turn_towards_the_other(site, title, more):
    assert len(turned(site, title, more)) >= 10
    assert Turn(more) in similar.turns_for(site, search(site, title, 1).films[0].id)


def test_a_turn_keeps_to_the_films_audience(site):
    assert max(film.facts.min_age for film in turned(site, "My Neighbor Totoro", "dark")) <= 9
    assert {"Documentary" in film.genres for film in turned(site, "Free Solo", "funny")} == {True}


@pytest.mark.parametrize("title", ["Room 2015", "Memories of Murder", "3 Idiots"])
def test_a_film_with_few_fans_shows_the_films_whose_fans_love_it(site, title):
    film = search(site, title, 1).films[0]
    loved = pairs.fans_loved(site, None, film, 6)
    assert loved
    assert all(film.id in each.facts.fans_love for each in loved)


def test_the_funniest_films_lead_and_the_reasons_say_so(app, site, ask):
    ratings = [{"movielens_id": each, "stars": 5} for each in DARK_FAVOURITES]
    alone = ask(ratings=ratings, moods=["Funny"])
    group = {"people": [{"ratings": ratings}, {"ratings": ratings[:2]}], "moods": ["Funny"]}
    together = app.test_client().post("/api/v1/group-picks", json=group)
    for film in picked(alone) + picked(together):
        assert similar.moods_of(site, film["id"])["funny"] == 3
    reasons = " ".join(pick["reason"] for pick in alone.json["picks"]).lower()
    assert "funny" in reasons
    assert not re.search("dark(?! knight)|exciting", reasons)


def test_a_famous_film_can_be_picked_once_it_is_said_to_be_unseen(ask):
    famous = picked(ask(new_to_me=False))[0]
    assert famous not in picked(ask())
    assert famous in picked(ask(unseen=[{"film_id": famous["id"]}]))
