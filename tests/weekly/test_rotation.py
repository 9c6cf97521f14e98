"""Picks that were shown in earlier weeks make room for others."""

from datetime import timedelta, timezone

import pytest

from ratefive.domain.films import Facts, Source
from ratefive.services.recommending.weeks import WEEKS_OF_REST
from ratefive.services.training.trainer import train
from ratefive.store import films as stored_films
from ratefive.store.tables import shown_picks, visitors
from tests.support.accounts import sign_in, sign_up, token_of
from tests.support.data_sets import quietly
from tests.support.forms import post
from tests.support.pages import address_of, film, films_on, follow, rate, words_of
from tests.weekly.visiting import five, private_address, rows_in

OTHER_CAMP = dict.fromkeys(range(60, 72), 5) | dict.fromkeys((2, 5, 7, 10, 12), 0.5)


def test_a_week_has_one_list_until_sunday_midnight_in_the_servers_zone(ada, clock):
    clock.time = clock.time.astimezone(timezone(timedelta(hours=-8)))
    first = five(ada)
    assert "this week’s five. New ones come on Monday." in words_of(ada.get("/picks"))
    clock.to_sunday_night()
    assert five(ada) == first
    clock.advance(minutes=1)
    second = five(ada)
    assert set(first).isdisjoint(second)
    assert five(ada) == second


def test_picks_rest_then_return_and_old_weeks_are_pruned(ada, site, clock):
    lists = []
    for _ in range(WEEKS_OF_REST + 4):
        lists.append(five(ada))
        clock.advance(weeks=1)
    cycle = WEEKS_OF_REST + 1
    assert len({each for own in lists[:cycle] for each in own}) == 5 * cycle
    assert lists[cycle:] == lists[:3]
    assert rows_in(site, shown_picks) == cycle + 1


@pytest.mark.parametrize("days", [31, 200])
def test_whoever_saw_one_list_and_left_comes_back_to_another(ada, clock, days):
    first = five(ada)
    clock.advance(days=days)
    assert set(first).isdisjoint(five(ada))


def test_picks_follow_a_rating_at_once_and_only_a_days_last_list_rests(ada, clock):
    flashed_by = five(ada)
    rate(ada, OTHER_CAMP)
    last = five(ada)
    assert set(flashed_by).isdisjoint(last)
    clock.advance(weeks=1)
    assert set(last).isdisjoint(five(ada))
    for number in range(60, 72):
        post(ada, f"/films/{film(ada, number)}/remove")
    rate(ada, dict.fromkeys((2, 5, 7, 10, 12), 5))
    assert five(ada) == flashed_by


def test_a_list_that_stood_on_an_earlier_day_rests_too(ada, clock):
    ignored = five(ada)
    clock.advance(days=2)
    rate(ada, OTHER_CAMP)
    five(ada)
    clock.advance(weeks=1)
    assert set(ignored).isdisjoint(five(ada, "/picks?genres=Comedy&genres=Drama"))


def test_whoever_always_steers_alike_gets_a_new_five_too(ada, clock):
    address = "/picks?genres=Comedy&genres=Drama"
    unsteered, tried = five(ada), five(ada, "/picks?genres=Western")
    steered = five(ada, address)
    clock.advance(weeks=1)
    assert {*steered, *unsteered}.isdisjoint(five(ada, address))
    assert set(five(ada, "/picks?genres=Western")) >= set(tried) - {*steered, *unsteered} != set()


def test_five_more_spends_nothing(ada, clock):
    more = films_on(follow(ada, ada.get("/picks"), "Five more"), "pick")
    clock.advance(weeks=1)
    assert set(more) & set(five(ada))


def test_a_new_snapshot_leaves_the_weeks_list_as_it_is(ada, app, site):
    first = five(ada)
    with site.database.writing() as connection:
        unlike = Facts(directors=("Una Voss",), premise="Nothing happens.", moods={"sad": 3})
        stored_films.put_facts(connection, Source.LABELS, dict.fromkeys(first, unlike))
    train(site, {}, quietly)
    twin = app.test_client()
    rate(twin, dict.fromkeys((2, 5, 7, 10, 12), 5))
    assert five(twin) != first
    assert five(ada) == first


def test_a_page_from_last_week_keeps_its_films(ada, clock):
    for _ in range(WEEKS_OF_REST + 1):  # so that some films' rest ends at this midnight
        five(ada)
        clock.advance(weeks=1)
    clock.to_sunday_night()
    page = ada.get("/picks")
    shown, more = films_on(page, "pick"), films_on(follow(ada, page, "Five more"), "pick")
    clock.advance(minutes=2)
    new = five(ada)  # in another tab

    again = ada.get(address_of(page))
    assert films_on(again, "pick") == shown
    onward = follow(ada, again, "Five more")
    assert films_on(onward, "pick") == more
    assert films_on(follow(ada, onward, "Previous five"), "pick") == shown
    assert films_on(follow(ada, again, "See this week’s"), "pick") == new
    post(ada, f"/films/{shown[0]}/mark", kind="seen")
    assert five(ada, address_of(page))[1:] == shown[1:]


def test_a_bookmark_moves_on(ada, clock):
    page = ada.get("/picks")
    clock.advance(weeks=2)
    assert set(films_on(page, "pick")).isdisjoint(five(ada, address_of(page)))
    assert five(ada, "/picks?week=%00nonsense") == five(ada)


def test_a_small_catalogue_gives_full_lists_and_takes_its_films_in_turn(ada, clock):
    left = {film(ada, number) for number in (1, 3, 4, 6, 8, 9, 11, 13)}
    said = {film(ada, number) for number in (2, 5, 7, 10, 12)}
    token = {"csrf_token": token_of(ada)}
    for film_id in {film(ada, number) for number in range(1, 101)} - left - said:
        ada.post(f"/films/{film_id}/mark", data=token | {"kind": "seen"})
    before = five(ada)
    for _ in range(3):
        clock.advance(weeks=1)
        now = five(ada)
        assert len(now) == 5
        assert {*before, *now} == left
        before = now


def test_narrow_steering_loses_no_film_to_resting(ada, clock):
    number = five(ada)[0] - film(ada, 1) + 1
    narrow = f"/picks?year_from={1980 + number % 20}&year_to={1980 + number % 20}"
    fitting = five(ada, narrow)
    clock.advance(weeks=1)
    assert five(ada, narrow) == fitting
    assert film(ada, number) in fitting


def test_tonights_film_never_rests(ada, clock):
    best = five(ada)[0]
    for film_id in (best, film(ada, 90)):
        post(ada, f"/films/{film_id}/mark", kind="watchlist")
    assert best in five(ada)
    clock.advance(weeks=1)
    assert five(ada, "/picks?from_watchlist=1") == [best]


def test_radarrs_lists_and_the_api_do_not_rotate(ada, clock):
    lists = private_address(ada)
    body = {"ratings": [{"movielens_id": each, "stars": 5} for each in (2, 5, 7, 10, 12)]}

    def answers():
        radarr = [ada.get(f"{lists}/picks/{form}.json").json for form in ("tmdb", "imdb")]
        return [*radarr, ada.post("/api/v1/picks", json=body).json["picks"]]

    first, on_page = answers(), five(ada)
    assert list(map(len, first)) == [5, 5, 5]
    clock.advance(weeks=1)
    assert five(ada) != on_page
    assert answers() == first


def test_nothing_is_stored_for_a_visitor_with_no_entries(app, site, quick_hashes):
    assert "week’s five" not in words_of(app.test_client().get("/picks"))
    assert rows_in(site, visitors) == 0
    five(sign_up(app.test_client(), "Bo"))
    assert rows_in(site, shown_picks) == 0


def test_a_members_devices_share_their_weeks_until_they_start_over(
    ada, app, site, clock, quick_hashes
):
    first = five(ada)
    sign_up(ada, "Ada")
    clock.advance(weeks=1)
    assert set(first).isdisjoint(five(sign_in(app.test_client(), "Ada")))
    post(ada, "/ratings/start-over")
    assert rows_in(site, shown_picks) == 0


def test_the_page_waits_for_no_writer(ada, site):
    ada.get("/")  # the day's visit is noted
    with site.database.writing():
        assert len(five(ada)) == 5
    assert rows_in(site, shown_picks) == 0
    five(ada)
    assert rows_in(site, shown_picks) == 1
