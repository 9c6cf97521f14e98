"""A member's library in Chromium, through a real server."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from ratefive.services.connections import posters
from ratefive.store.site_values import Name
from ratefive.store.tables import viewings
from tests.browser import conftest as browsing
from tests.browser.visiting import PHONE, assert_usable
from tests.support import libraries
from tests.support.accounts import cookie_of, send
from tests.support.processes import serving, wait_for
from tests.support.stand_ins import PNG, SIGN_IN_PAGE

HERS = [*range(1, 31), *libraries.PRIVATE]
browser, console_errors, visit = browsing.browser, browsing.console_errors, browsing.visit


@pytest.fixture
def server(app, site, attic, ann):
    """Guests see Ann's library. A sync that starts meanwhile fails, and so changes nothing."""
    attic.interfere = lambda request: None if "/Images/" in request.path else SIGN_IN_PAGE
    libraries.put(site, Name.GUESTS_LIBRARY, ann.link_id)
    libraries.put(site, Name.SEERR_ADDRESS, attic.url)
    with serving(site.settings.home, workers=1, rate_limits="off") as running:
        yield running


def shown(page, kind):
    return {int(each.get_attribute("data-film")) for each in page.locator(kind).all()}


def test_choosing_by_the_library_on_a_phone(visit):
    page = visit(**PHONE)
    page.goto("/picks?new_to_me=0")
    chosen = page.locator(".library-chips [aria-current]")
    page.get_by_role("link", name="Not in it").tap()
    expect(chosen).to_have_text("Not in it")
    expect(page.get_by_label("probably seen")).to_be_checked()
    assert shown(page, ".pick").isdisjoint(HERS)
    page.get_by_role("link", name="In our library").tap()
    expect(chosen).to_have_text("In our library")
    assert shown(page, ".pick") <= set(HERS)
    assert_usable(page)
    page.go_back()
    expect(chosen).to_have_text("Not in it")
    page.get_by_text("Steer", exact=True).tap()
    page.get_by_label("probably seen").tap()
    expect(page.get_by_role("link", name="Clear: Even if")).to_have_count(0)
    expect(chosen).to_have_text("Not in it")

    for address, kind in (("/search?q=sunny", "main .row"), ("/explore/shelves", ".shelf li")):
        page.goto(address)
        page.get_by_role("link", name="In our library").tap()
        page.wait_for_url(re.compile("in_library=1"))
        assert set() < shown(page, kind) <= set(HERS)
        assert_usable(page)


def test_a_pick_with_play_or_request_keeps_its_trailer_on_one_row(visit):
    page = visit(**PHONE | {"viewport": {"width": 390, "height": 844}})
    for in_library, label in ((1, "Play"), (0, "Request")):
        page.goto(f"/picks?in_library={in_library}")
        pick = page.locator(".pick").first
        watch = pick.get_by_role("link", name=label).bounding_box()
        expect(pick.get_by_role("link", name="Trailer")).to_be_visible()
        expect(pick.get_by_role("button", name="Add to Watchlist")).to_be_visible()
        assert pick.locator(".verdict").bounding_box()["height"] < 2 * watch["height"]
        assert_usable(page)


def test_a_poster_shows_and_play_opens_the_server_without_script(visit, attic, site):
    page = visit(java_script_enabled=False)
    with page.expect_response(re.compile("/films/101/poster")) as poster:
        page.goto("/films/101")
    assert poster.value.body() == PNG
    page.get_by_role("link", name="Play").click()
    page.wait_for_url(f"{attic.url}/web/#/details?id={attic.item_id(101)}*")
    with site.database.reading() as connection:
        assert connection.execute(viewings.select()).one().movie_id == 101

    page.goto("/films/60")
    page.get_by_role("link", name="Request").click()
    page.wait_for_url(f"{attic.url}/movie/700060")


def test_the_rating_of_a_film_that_has_left_can_be_removed(visit, server, site, attic, ann):
    send(ann, "/films/112/rate", stars=4.5)
    libraries.stock(site, ann.link_id, attic, [2])
    page, cookie = visit(**PHONE), cookie_of(ann)
    page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": server.url}])
    page.goto("/ratings")
    page.locator(".row").get_by_role("button", name="Remove").tap()
    expect(page.locator(".row")).to_have_count(0)
    page.goto("/picks?in_library=1")
    expect(page.locator(".pick").get_by_role("link", name="Play")).to_be_visible()
    assert_usable(page)


def test_posters_that_hang_hold_up_no_page(server, attic):
    """There are more of them than the worker has slots."""
    server.get("/films/2")  # a cold worker could take longer than a poster may
    attic.delay = 60
    with ThreadPoolExecutor(posters.AT_ONCE) as pool:
        paths = (f"/films/{n + 1}/poster" for n in range(posters.AT_ONCE))
        replies = pool.map(server.get, paths)
        wait_for(lambda: len(attic.asked("/Images/")) == posters.AT_ONCE, seconds=30)
        assert server.get("/films/2")[0] == 200
        assert {status for status, _ in replies} == {204}
