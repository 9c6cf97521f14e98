"""This week's five and "How was it?". The server runs in this process, to share its clock."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from sqlalchemy import select
from werkzeug.serving import make_server

from ratefive.services.ratings import viewings
from ratefive.settings import Settings
from ratefive.store.tables import visitors
from ratefive.web import create_app
from tests.browser.visiting import PHONE, assert_usable, expect_toast, give, rate_five, titles
from tests.support.clock import Clock
from tests.support.data_sets import film_id


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
def server(town_home, clock):
    app = create_app(Settings(home=town_home, rate_limits=False))
    site = app.extensions["site"]
    with make_server("127.0.0.1", 0, app, threaded=True) as running, ThreadPoolExecutor(1) as pool:
        pool.submit(running.serve_forever)
        yield SimpleNamespace(url=f"http://127.0.0.1:{running.port}", site=site)
        running.shutdown()
    site.database.close()


def expect_picks(page, expected):
    expect(page.locator(".pick h2")).to_have_text(expected)


def start_watching(site, number):
    with site.database.writing() as connection:
        everyone = connection.scalars(select(visitors.c.key)).all()
        viewings.note(connection, everyone, film_id(site, number))


@pytest.mark.parametrize("way_back", ["reload", "from a film", "from steering", "in place"])
def test_a_page_that_is_open_across_midnight_keeps_its_films(visit, clock, way_back):
    clock.to_sunday_night()
    page = visit()
    rate_five(page)
    shown = titles(page.locator(".pick"))
    clock.advance(minutes=2)

    if way_back == "reload":
        page.reload()
    elif way_back == "from a film":
        page.locator(".pick h2 a").first.click()
        page.wait_for_url("**/films/*")
        page.go_back()
    elif way_back == "from steering":
        page.get_by_role("link", name="Five more").click()
        page.wait_for_url("**passed_over**")
        page.go_back()
    else:
        page.locator(".pick").first.get_by_role("button", name="Watchlist").click()
    expect(page.get_by_text("These were last week’s five.")).to_be_visible()
    expect_picks(page, shown)

    page.get_by_role("link", name="See this week’s").click()
    expect(page.get_by_text("New ones come on Monday.")).to_be_visible()
    new = titles(page.locator(".pick"))
    assert set(shown).isdisjoint(new)
    page.reload()
    expect_picks(page, new)


def test_following_a_link_to_the_picks_brings_the_new_weeks(visit, clock):
    page = visit()
    rate_five(page)
    shown = titles(page.locator(".pick"))
    clock.advance(weeks=1)
    with page.expect_navigation():
        page.get_by_role("link", name="Picks", exact=True).click()
    assert_usable(page)
    assert page.url.endswith("/picks")
    assert set(shown).isdisjoint(titles(page.locator(".pick")))


def test_the_next_visit_asks_how_it_was(visit, server, clock):
    page = visit(**PHONE)
    rate_five(page)
    start_watching(server.site, 81)
    clock.advance(hours=3)
    question = page.get_by_role("region", name="How was it?")
    page.locator(".pick").first.get_by_role("button", name="Watchlist").tap()
    expect_toast(page, "is on your watchlist")
    expect(question).to_have_count(0)  # it would have moved the page under their finger

    page.goto("/")
    expect(question).to_contain_text("How was One Fan?")
    assert_usable(page)
    give(question, 4)
    expect_toast(page, "You gave One Fan 4 stars.")
    expect(question).to_contain_text("Saved.")
    page.get_by_role("button", name="Undo").tap()
    expect(question.get_by_role("button", name="Seen it")).to_be_visible()
    expect(question.get_by_role("radio", checked=True)).to_have_count(0)

    page.goto("/picks")
    assert_usable(page)
    question.get_by_role("button", name="Didn’t watch it").tap()
    expect_toast(page, "One Fan can wait for another time.")
    page.reload()
    expect(question).to_have_count(0)


def test_an_answered_question_holds_still_until_the_next_visit(visit, server, clock):
    page = visit(**PHONE)
    rate_five(page)
    for number in (80, 81):
        start_watching(server.site, number)
        clock.advance(hours=3)
    page.goto("/picks")
    question = page.get_by_role("region", name="How was it?")
    place = question.bounding_box()
    for stars in (4, 2):
        give(question, stars)
        expect_toast(page, f"You gave One Fan {stars} stars.")
        assert question.bounding_box()["height"] == place["height"]
    page.get_by_role("link", name="Five more").tap()
    page.wait_for_url("**passed_over**")
    expect(question).to_contain_text("How was One Fan?")
    page.reload()
    expect(question).not_to_contain_text("One Fan")


def test_a_new_feed_address_is_on_the_screen(visit):
    page = visit(**PHONE)
    rate_five(page)
    page.get_by_role("link", name="Get them in a feed reader").tap()
    page.get_by_role("button", name="Create a private address").tap()
    expect(page.get_by_label("For a feed reader")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Your lists have an address.")).to_be_in_viewport()
