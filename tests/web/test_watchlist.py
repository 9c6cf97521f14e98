from tests.support.forms import post
from tests.support.pages import address_of, film, films_on, follow, press_undo, rate, words_of

WATCHLIST = "/ratings?list=watchlist"
TASTE = {1: 5, 2: 5, 3: 4.5, 11: 1, 12: 0.5}


def add(client, *movielens_ids):
    for each in movielens_ids:
        assert (
            post(client, f"/films/{film(client, each)}/mark", kind="watchlist").status_code == 303
        )


def test_a_pick_that_is_added_stays_in_its_place_and_is_marked(client):
    page = client.get("/picks")
    before = films_on(page, "pick")
    answer = post(client, f"/films/{before[2]}/mark", kind="watchlist", next=address_of(page))
    page = client.get(answer.location)
    assert films_on(page, "pick") == before
    assert words_of(page).count("On watchlist") == 1


def test_it_is_marked_in_searches_and_on_its_page_for_its_owner_alone(client, camps_app):
    add(client, 2)
    for address in ("/search?q=birch", "/search/suggestions?q=birch", f"/films/{film(client, 2)}"):
        assert "On watchlist, remove: Birch" in words_of(client.get(address))
        assert "Add to Watchlist: Birch" in words_of(camps_app.test_client().get(address))


def test_a_film_that_is_taken_off_can_be_had_back(client):
    add(client, 2)
    page = client.get(post(client, f"/films/{film(client, 2)}/remove", next=WATCHLIST).location)
    assert films_on(page, "row") == []
    assert films_on(press_undo(client, page), "row") == [film(client, 2)]


def test_a_rated_film_leaves_the_watchlist_until_its_stars_are_removed(client):
    add(client, 2)
    rate(client, {2: 4})
    assert films_on(client.get(WATCHLIST), "row") == []
    post(client, f"/films/{film(client, 2)}/remove", kind="rated")
    assert films_on(client.get(WATCHLIST), "row") == [film(client, 2)]


def test_a_film_to_see_again_can_be_tonights_and_stays_seen_when_taken_off(client):
    birch = film(client, 2)
    post(client, f"/films/{birch}/mark", kind="seen")
    add(client, 2)
    assert birch not in films_on(client.get("/picks"), "pick")
    assert films_on(client.get("/picks?from_watchlist=1"), "pick") == [birch]
    post(client, f"/films/{birch}/remove", kind="watchlist")
    assert films_on(client.get("/ratings?list=seen"), "row") == [birch]


def test_tonights_film_is_the_best_on_the_list_and_then_the_next(client):
    rate(client, TASTE)
    add(client, 15, 7)
    page = follow(client, client.get(WATCHLIST), "Pick tonight’s film")
    for movielens_id in (7, 15):
        assert films_on(page, "pick") == [film(client, movielens_id)]
        page = follow(client, page, "Pick another")
    assert "No more films fit You have been through the other 2." in words_of(page)
    assert films_on(follow(client, page, "The one before"), "pick") == [film(client, 15)]


def test_tonights_film_respects_the_other_filters(client):
    rate(client, TASTE)
    add(client, 15, 7)
    page = follow(client, client.get("/picks?year_from=1990"), "Pick tonight’s film")
    assert films_on(page, "pick") == [film(client, 15)]
    none = client.get("/picks?from_watchlist=1&year_from=2000")
    assert "Clear “2000 or later” for 2 more" in words_of(none)


def test_an_empty_watchlist_says_how_to_fill_it(client):
    assert "Pick tonight’s film" not in words_of(client.get("/picks"))
    assert "Your watchlist is empty" in words_of(client.get("/picks?from_watchlist=1"))
    assert "Keep films here for later" in words_of(client.get(WATCHLIST))
