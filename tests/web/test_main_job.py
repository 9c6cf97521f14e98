"""Five ratings give five picks on the starter data. `browser/` does the same in Chromium."""

import pytest

from ratefive.web import create_app
from tests.support.pages import film, films_on, rate, words_of

# Toy Story, Aladdin, The Lion King, Beauty and the Beast, Finding Nemo
CARTOONS = (1, 588, 364, 595, 6377)


@pytest.fixture
def client(starter_site):
    app = create_app(starter_site.settings)
    yield app.test_client()
    app.extensions["site"].database.close()


def picks_by_api(client, stars):
    ratings = [{"movielens_id": each, "stars": stars} for each in CARTOONS]
    picks = client.post("/api/v1/picks", json={"ratings": ratings}).json["picks"]
    assert len(picks) == 5
    return [pick["film"] for pick in picks]


def test_the_fifth_rating_leads_to_five_other_films_with_reasons(client):
    assert len(films_on(client.get("/"), "card")) == 12
    page = client.get(rate(client, dict.fromkeys(CARTOONS, 5)).location)
    picks = set(films_on(page, "pick"))
    assert len(picks) == 5
    assert picks.isdisjoint(film(client, each) for each in CARTOONS)
    assert "you loved" in words_of(page).lower()


def test_the_api_offers_more_cartoons_to_someone_who_loves_them(client):
    for_a_fan, for_a_critic = (
        sum("Animation" in each["genres"] for each in picks_by_api(client, stars))
        for stars in (5, 1)
    )
    assert for_a_fan > for_a_critic
