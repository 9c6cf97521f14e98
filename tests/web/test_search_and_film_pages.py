import pytest

from ratefive.services.catalogue import films
from ratefive.settings import Settings
from ratefive.web import create_app
from tests.support import data_sets
from tests.support.pages import film, films_on, rate, words_of


@pytest.mark.parametrize("path", ["/search", "/search/suggestions"])
def test_results_can_be_rated_and_show_ones_own_stars(client, path):
    rate(client, {12: 2.5})
    page = client.get(path, query_string={"q": "lagon"})
    assert films_on(page, "row")[0] == film(client, 12)
    assert 'aria-label="2.5 stars" required checked' in page.text


def test_search_says_when_the_catalogue_ends(client):
    words = words_of(client.get("/search?q=Oppenheimer"))
    assert "No close match for “Oppenheimer”. The catalogue ends in 2010" in words
    assert "The catalogue ends in 2010" in words_of(client.get("/search?q=Ambers"))


def test_a_film_page_shows_the_crowd_and_links_out(client):
    page = client.get(f"/films/{film(client, 1)}")
    assert "3.0 from 20 ratings" in words_of(page)
    assert "10 gave 1 star. 10 gave 5 stars." in page.text
    assert "https://www.imdb.com/title/tt9000001/" in page.text
    assert "https://www.themoviedb.org/movie/700001" in page.text
    assert "search_query=Amber+1981+trailer" in page.text


def test_a_film_page_predicts_stars_and_says_why_until_the_film_is_rated(client):
    assert "probably give it" not in words_of(client.get(f"/films/{film(client, 4)}"))
    taste = {1: 5, 2: 5, 3: 4.5, 11: 1, 12: 0.5}
    rate(client, taste)
    ratings = [{"movielens_id": each, "stars": stars} for each, stars in taste.items()]
    pick = client.post("/api/v1/picks", json={"ratings": ratings}).json["picks"][0]
    words = words_of(client.get(f"/films/{pick['film']['id']}"))
    assert f"You’ll probably give it {pick['predicted_stars']:.1f} {pick['reason']}" in words
    assert "probably give it" not in words_of(client.get(f"/films/{film(client, 1)}"))


def test_a_film_page_refuses_a_mood_that_does_not_exist(client):
    page = client.get(f"/films/{film(client, 1)}?more=IMAX")
    assert page.status_code == 422
    assert "no mood called 'IMAX'" in words_of(page)


def test_a_film_that_nobody_has_rated_can_be_rated(client):
    rate(client, {25: 4.5})
    words = words_of(client.get(f"/films/{film(client, 25)}"))
    assert "no ratings to show yet" in words
    assert "4.5 stars Remove" in words


@pytest.mark.parametrize(("count", "words"), [(4, "too few ratings"), (5, "2.0 from 5 ratings")])
def test_an_average_needs_five_ratings(client, monkeypatch, count, words):
    monkeypatch.setattr(films, "crowd", lambda *_: films.Crowd({2.0: count}))
    assert words in words_of(client.get(f"/films/{film(client, 1)}"))


def test_markup_in_titles_and_searches_stays_text(empty_site, tmp_path):
    title = '<b>"Bold" & {title}</b>'
    films = [*data_sets.plain_films(20), (21, title, "(no genres listed)")]
    folder = data_sets.write_data_set(tmp_path / "odd", films, data_sets.two_camps())
    data_sets.load_and_train(empty_site, folder)
    client = create_app(Settings(home=empty_site.settings.home)).test_client()
    rate(client, {21: 5})
    for path in ("/", "/ratings", f"/films/{film(client, 21)}", f"/search?q={title}"):
        page = client.get(path)
        assert "<b>" not in page.text.lower()
        assert title in words_of(page)
        assert "None" not in page.text
