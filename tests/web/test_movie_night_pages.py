import re

import pytest

from tests.support.crawling import Page
from tests.support.forms import post
from tests.support.pages import films_on, press_undo, rate, words_of

HOSTS_TASTE = {1: 5, 2: 5, 3: 5, 11: 1, 12: 1}
FRIENDS_TASTE = {3: 4, 4: 4, 5: 4.5, 12: 1, 13: 0.5}


@pytest.fixture
def link(client):
    """To a night that `client` hosts."""
    rate(client, HOSTS_TASTE)
    return post(client, "/nights", name="Ann").location


@pytest.fixture
def friend(camps_app):
    return camps_app.test_client()


def body_for(*tastes, **more):
    people = [
        {"ratings": [{"movielens_id": each, "stars": stars} for each, stars in taste.items()]}
        for taste in tastes
    ]
    return {"people": people, **more}


def test_a_guest_joins_rates_five_and_comes_back(client, friend, link):
    assert re.fullmatch(r"/nights/[0-9a-f]{32}", link)
    assert "Join and rate five films" in words_of(friend.get(link))
    assert post(friend, f"{link}/join", name="Ben").location == "/"
    assert "Ben still rating" in words_of(client.get(link))
    assert rate(friend, FRIENDS_TASTE).location == link
    assert films_on(friend.get(link), "pick") == films_on(client.get(link), "pick")


def test_the_page_gives_the_same_films_and_stars_as_the_api(client, friend, link):
    rate(friend, FRIENDS_TASTE)
    assert post(friend, f"{link}/join", name="Ben").location == link
    body = body_for(HOSTS_TASTE, FRIENDS_TASTE)
    picks = client.post("/api/v1/group-picks", json=body).json["picks"]
    page = client.get(link)
    assert films_on(page, "pick") == [pick["film"]["id"] for pick in picks]
    assert len(picks) == 5
    anns, bens = picks[0]["predicted_stars"]
    assert anns > bens
    assert "Picked for both of you" in words_of(page)
    assert f"Ann{anns:.1f} stars, probably Ben{bens:.1f}" in words_of(page)


def test_opening_the_link_joins_nobody_and_shows_no_films(client, friend, link):
    rate(friend, FRIENDS_TASTE)
    page = friend.get(link)
    assert "Join with my ratings" in words_of(page)
    assert films_on(page, "pick") == []
    assert friend.get(f"{link}/join?name=Ben").status_code == 405
    assert friend.post(f"{link}/join", data={"name": "Ben"}).status_code == 400
    assert "Ben" not in client.get(link).text


def test_the_page_holds_nobodys_rated_films_or_key(client, friend, link):
    post(friend, f"{link}/join", name="Ben")
    rate(friend, FRIENDS_TASTE)
    with client.session_transaction() as session:
        hosts_key = session["visitor"]
    page = friend.get(link)
    assert len(films_on(page, "pick")) == 5
    for secret in (hosts_key, "Amber", "Birch", "Kelp", "Because"):
        assert secret not in page.text


def test_a_name_stays_text(client, friend):
    link = post(client, "/nights", name='"><i>Ann').location
    for page in (client.get(link), client.get("/picks"), friend.get(link)):
        assert "<i>" not in page.text
        assert '"><i>Ann’s movie night' in words_of(page)


@pytest.mark.parametrize(("name", "cause"), [("ann", "called ann already"), ("", "Give a name")])
def test_a_refused_name_comes_back_in_its_form(friend, link, name, cause):
    answer = post(friend, f"{link}/join", name=name)
    assert answer.status_code == 422
    assert cause in words_of(answer)
    assert f'name="name" value="{name}"' in answer.text


def test_open_nights_are_found_again_until_one_leaves(friend, link):
    post(friend, f"{link}/join", name="Ben")
    assert link in friend.get("/picks").text
    assert link in friend.get("/nights").text
    post(friend, f"{link}/leave")
    assert link not in friend.get("/picks").text
    assert rate(friend, FRIENDS_TASTE).location == "/picks"


def test_an_ended_link_shows_what_a_wrong_one_does(client, friend, link):
    post(friend, f"{link}/join", name="Ben")
    assert post(friend, f"{link}/end").status_code == 404
    assert post(client, f"{link}/end").status_code == 303
    friend.get("/")  # shows the message about joining
    closed = friend.get(link)
    assert closed.status_code == 404
    assert words_of(closed) == words_of(friend.get("/nights/no-such-night"))
    assert friend.get(f"{link}/version").json == {"version": None}


def test_the_api_steers_a_groups_picks(client):
    body = body_for(HOSTS_TASTE, FRIENDS_TASTE, year_from=1989, year_to=1990)
    picks = client.post("/api/v1/group-picks", json=body).json["picks"]
    assert sorted(pick["film"]["year"] for pick in picks) == [1989, 1990]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (body_for(), "at least 1"),
        (body_for(*[HOSTS_TASTE] * 13), "at most 12"),
        (body_for(HOSTS_TASTE, {777: 4}), "777"),
        ({"people": [{"ratings": [{"film_id": 1, "stars": 4}] * 10_001}] * 2}, "at most 20000"),
    ],
)
def test_the_api_refuses_a_group_by_naming_the_cause(client, body, cause):
    answer = client.post("/api/v1/group-picks", json=body)
    assert answer.status_code == 422
    assert cause in answer.json["message"]


def test_a_vote_with_plain_forms_ends_in_a_film(client, friend, link):
    post(friend, f"{link}/join", name="Ben")
    stale, films = Page(friend, link), films_on(client.get(link), "pick")
    assert post(friend, f"{link}/vote", film=films[2]).location == link
    assert "1 of 2 voted Waiting for Ann" in words_of(client.get(link))
    assert "Close the vote" not in friend.get(link).text
    assert Page(client, link).form("/close-vote").send(client).location == link

    late = stale.form("/vote").send(friend)
    assert late.status_code == 422
    assert "The vote has closed" in words_of(late)
    assert f'class="winner" data-film="{films[2]}"' in late.text
    assert "wins, with 1 vote." in words_of(late)
    assert "Reopen" not in late.text


def test_a_late_joiner_goes_straight_to_the_winner(client, friend, link):
    top = films_on(client.get(link), "pick")[0]
    post(client, f"{link}/close-vote")
    assert films_on(friend.get(link), "winner") == []
    assert post(friend, f"{link}/join", name="Ben").location == link
    assert films_on(friend.get(link), "winner") == [top]
    assert "Nobody voted" in words_of(friend.get(link))


def test_not_tonight_can_be_undone_and_no_button_gives_an_entry(client, link):
    films = films_on(client.get(link), "pick")
    assert all(form.action.startswith(link) for form in Page(client, link).forms)
    Page(client, link).form("/not-tonight").send(client)
    page = client.get(link)
    assert films[0] not in films_on(page, "pick")
    assert films_on(press_undo(client, page), "pick") == films


@pytest.mark.parametrize("film", ["", "x", "-1", "9" * 19, "9" * 18])
def test_a_vote_for_no_film_is_refused(client, link, film):
    answer = post(client, f"{link}/vote", film=film, headers={"Accept": "application/json"})
    assert answer.status_code == 422
    assert "film" in answer.json["message"]
