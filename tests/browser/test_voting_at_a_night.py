"""A host at a desk and a friend on a phone vote, and neither has to reload."""

import shutil

import pytest
from playwright.sync_api import expect

from ratefive.services.site import open_site
from ratefive.settings import Settings
from tests.browser.test_double_taps import double_tap
from tests.browser.visiting import PHONE, assert_usable, expect_toast, rate_five, titles
from tests.support import libraries
from tests.support.accounts import PASSWORD
from tests.support.jellyfin import Jellyfin
from tests.support.processes import serving
from tests.support.stand_ins import Movie

# No more than the list holds, so that it stays the same when the server syncs.
FIVE_PRIVATE = libraries.PRIVATE[:5]


@pytest.fixture(scope="module")
def server(prepared_once, tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    original = prepared_once("libraries", lambda site: libraries.fill(site, data))
    with serving(shutil.copytree(original, data / "home"), rate_limits="off") as running:
        yield running


@pytest.fixture
def link_library(server):
    """Makes the page's guest a member, whose library has five private films."""
    site = open_site(Settings(home=server.log.with_name("home")))

    def link(page, name):
        page.goto("/account")
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        button(page, "Make my account").click()
        expect(page.get_by_label("New password")).to_be_visible()
        libraries.link(site, libraries.newest_key(site), jellyfin, FIVE_PRIVATE)

    private = map(libraries.private_film, FIVE_PRIVATE)
    films = [Movie(each.id, each.title, each.year, each.imdb_id, each.tmdb_id) for each in private]
    with Jellyfin(films=films).running() as jellyfin:
        yield link
    site.database.close()


def button(within, name):
    return within.get_by_role("button", name=name)


def pick(page, title):
    return page.get_by_role("listitem", name=title, exact=True)


def start(page):
    page.goto("/nights")
    page.get_by_label("Your name").fill("Ann")
    button(page, "Start a movie night").click()
    expect(page.locator(".pick")).to_have_count(5)


def join(page, link, name):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    button(page, "Join").click()
    page.wait_for_url(lambda address: address != link)
    page.goto(link)


def test_a_night_ends_in_a_film(visit):
    host, friend = visit(), visit(color_scheme="dark", **PHONE)
    rate_five(host)
    start(host)
    join(friend, host.url, "Ben")
    films = titles(friend.locator(".pick"))

    double_tap(button(pick(friend, films[0]), "Not tonight"), 0.06)
    expect_toast(friend, f"Not tonight: {films[0]}")
    expect(host.locator(".vetoed a")).to_have_text([films[0]])
    assert_usable(host)
    button(friend, "Put back").press("Enter")
    expect(host.locator(".pick h2")).to_have_text(films)

    for film in (films[1], films[4]):
        button(pick(friend, film), "Vote").tap()
        expect(button(pick(friend, film), "Your vote")).to_be_visible()
    expect(host.locator(".vote-count")).to_have_text(["", "", "", "", "1 vote"])
    expect(host.locator(".ballot")).to_contain_text("Waiting for Ann")
    button(pick(host, films[3]), "Vote").press("Enter")
    expect(button(pick(host, films[3]), "Your vote")).to_be_focused()
    expect(friend.get_by_text("Everyone has voted")).to_be_in_viewport()
    assert_usable(friend)

    button(host, "Close the vote").dblclick()
    for page in (host, friend):
        expect(page.locator(".winner h2")).to_have_text(films[3])
        expect(page.get_by_text("It was a tie").first).to_be_in_viewport()
        assert_usable(page)

    friend.locator(".winner h2 a").tap()
    friend.wait_for_url("**/films/*")
    button(host, "Reopen the vote").click()
    expect(button(host, "Close the vote")).to_be_visible()
    friend.go_back()
    expect(button(pick(friend, films[4]), "Your vote")).to_be_visible()


def test_a_guest_at_a_night_from_the_library_sees_none_of_it(visit, link_library):
    host, guest = visit(), visit(**PHONE)
    rate_five(host)
    link_library(host, "Ann")
    start(host)
    host.get_by_text("Steer for everyone").click()
    host.get_by_label("In our library").check()
    button(host, "Show these to everyone").click()
    private = host.locator(".pick", has_text="Quixel")
    expect(private).to_have_count(5)
    button(private.last, "Vote").click()
    expect(host.get_by_text("Everyone has voted")).to_be_visible()

    join(guest, host.url, "Gus")
    expect(host.get_by_text("because Gus can’t see it")).to_be_visible()
    expect(private).to_have_count(0)
    expect(guest.locator(".pick")).to_have_count(5)
    assert "Quixel" not in guest.content()
    assert_usable(host)

    button(guest, "Leave").tap()
    expect(private).to_have_count(5)
    button(host, "Close the vote").click()
    expect(host.locator(".winner").get_by_role("link", name="Play")).to_be_visible()
