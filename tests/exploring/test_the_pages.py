import re

import pytest

from ratefive.domain.films import Film
from ratefive.services.datasets.loading import load
from ratefive.services.exploring import shelves
from ratefive.store import films as stored_films
from tests.support.charts import charts_on
from tests.support.data_sets import plain_films, quietly, two_camps, write_data_set
from tests.support.forms import post
from tests.support.pages import film, follow, rate, words_of
from tests.support.town import HORROR, WESTERNS

HORROR_FAN = {1: 5, 2: 5, 3: 5, 21: 1, 22: 1}
WESTERN_FAN = {21: 5, 22: 5, 23: 5, 1: 1, 2: 1}


def traces_on_the_map(client, query=""):
    ((_, traces),) = charts_on(client.get(f"/explore{query}")).values()
    return {trace["name"]: trace for trace in traces}


def test_the_map_marks_the_visitors_films_and_their_picks(town_client):
    assert "You rated" not in traces_on_the_map(town_client)
    rate(town_client, HORROR_FAN)
    traces = traces_on_the_map(town_client)
    assert traces["You rated"]["customdata"] == [film(town_client, each) for each in HORROR_FAN]
    picks = re.findall(r'class="pick" data-film="(\d+)"', town_client.get("/picks").text)
    assert traces["Your picks"]["customdata"] == [int(each) for each in picks]


def test_taste_leaves_out_ratings_of_another_kind_of_title(town_client, town_site):
    with town_site.database.writing() as connection:
        stored_films.add(connection, [Film(9000, "Selected Poems", 1990, ("Poetry",))], "book")
    rate(town_client, HORROR_FAN)
    assert post(town_client, "/films/9000/rate", stars=5).status_code == 303
    assert "From 5 of your ratings" in words_of(town_client.get("/explore/taste"))


def test_the_map_finds_a_film_and_colours_one_genre(town_client):
    traces = traces_on_the_map(town_client, "?q=reel25x&genre=Western")
    assert list(traces) == ["Western", "Other", "Found"]
    assert (len(traces["Western"]["x"]), traces["Found"]["text"]) == (20, ["Reel25x (1970)"])
    assert "Nothing like “zzzzzz” is on the map" in words_of(town_client.get("/explore?q=zzzzzz"))


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/explore?genre=Opera", 422),
        ("/explore?film=abc", 422),
        ("/explore?film=999999999999", 200),
        ("/explore?q=" + "x" * 201, 422),
        ("/explore/shelves/0", 404),
        ("/explore/shelves/99", 404),
    ],
)
def test_wrong_addresses_get_a_plain_answer(town_client, path, status):
    assert town_client.get(path).status_code == status


@pytest.mark.parametrize(
    ("stars", "kind", "films"), [(HORROR_FAN, "horror", HORROR), (WESTERN_FAN, "western", WESTERNS)]
)
def test_a_visitors_own_shelves_come_first_without_what_they_rated(town_client, stars, kind, films):
    rate(town_client, stars)
    page = town_client.get("/explore/shelves")
    address, name = re.search(r'<h2><a href="([^"]+)">([^<]+)', page.text).groups()
    assert kind in name.lower()
    shown = {int(n) for n in re.findall(r"Reel(\d+)x", words_of(town_client.get(address)))}
    assert shown
    assert shown <= set(films) - set(stars)


def test_taste_shows_favourites_and_disagreements(town_client):
    assert charts_on(town_client.get("/explore/taste")) == {}
    rate(town_client, HORROR_FAN)
    page = town_client.get("/explore/taste")
    charts = charts_on(page)
    assert charts["Your genres"][0].startswith("Horror is your favourite: you gave 5.0 stars")
    assert charts["You and the crowd"][1][1]["y"] == list(HORROR_FAN.values())
    more, less = words_of(page).split("more than most")[1].split("less than most")
    assert (set(re.findall(r"Reel(\d+)x", more)), set(re.findall(r"Reel(\d+)x", less))) == (
        {"1", "2", "3"},
        {"21", "22"},
    )


def test_the_data_is_charted_by_group_only_where_it_has_groups(town_client, client):
    charts = charts_on(town_client.get("/explore/data"))
    assert {"Genres by age", "Genres by gender", "Genres by occupation"} < set(charts)
    assert charts["Genres by age"][1][0]["y"] == ["18–24", "56 or over"]
    assert charts["Genres, by count"][0] == "Drama is the commonest, with 26% of the films."

    camps = charts_on(client.get("/explore/data"))
    assert "Genres by age" not in camps
    bars = camps["The spread of stars"][1][0]
    assert (bars["x"], bars["y"]) == ([1, 5], [200, 200])


def test_a_film_page_shows_what_its_fans_loved_without_statistics(client):
    page = client.get(f"/films/{film(client, 1)}")
    fans = words_of(page).partition("Its fans also loved")[2]
    assert "Birch 1982" in fans
    assert "%" not in fans
    assert "Around Amber" in words_of(follow(client, page, "Find it on the map"))
    assert "also loved" not in words_of(client.get(f"/films/{film(client, 25)}"))


def test_an_exploration_of_another_data_set_is_not_shown(client, camps_site, tmp_path):
    load(camps_site, write_data_set(tmp_path / "next", plain_films(20), two_camps()), quietly)
    assert "Setting the scene" in words_of(client.get("/explore/data"))
    assert "also loved" not in words_of(client.get(f"/films/{film(client, 1)}"))


def test_a_shelfs_pages_hold_as_many_films_as_it_says(town_client, monkeypatch):
    def films_in(page):
        return list(dict.fromkeys(re.findall(r'href="/films/(\d+)"', page.text)))

    whole = films_in(town_client.get("/explore/shelves/1"))
    monkeypatch.setattr(shelves, "PAGE_SIZE", len(whole) - 1)
    first = town_client.get("/explore/shelves/1")
    last = follow(town_client, first, "Next")

    assert f"{len(whole)} are new to you" in words_of(first)
    assert (films_in(first), films_in(last)) == (whole[:-1], whole[-1:])
    assert "Next" not in words_of(last)
