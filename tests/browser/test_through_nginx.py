"""The main flows under a sub-path of a real nginx. Any request outside it fails the test."""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.visiting import (
    DESKTOP,
    HOUSEHOLD_HOST,
    PHONE,
    assert_usable,
    expect_toast,
    give,
    rate_five,
    sign_in,
    suggestion,
    titles,
)
from tests.support.accounts import PASSWORD
from tests.support.nginx import (
    PORTAL_COOKIE,
    PREFIX,
    SIGN_IN_SETTINGS,
    authelia_stand_in,
    location,
    nginx,
)
from tests.support.processes import ADMIN_PASSWORD, serving
from tests.support.stand_ins import Movie


@pytest.fixture(scope="module")
def server(town_original, tmp_path_factory):
    home = shutil.copytree(town_original, tmp_path_factory.mktemp("proxied") / "home")
    settings = {"proxies": "1", "admin_password": ADMIN_PASSWORD, "rate_limits": "off"}
    with serving(home, **settings, **SIGN_IN_SETTINGS) as running:
        yield running


def by_name(url):
    """Chromium treats plain HTTP on 127.0.0.1 as secure."""
    return url.replace("127.0.0.1", HOUSEHOLD_HOST)


@pytest.fixture(scope="module")
def site(server):
    with nginx(location(server)) as proxy:
        yield f"{by_name(proxy.origin)}{PREFIX}/"


@pytest.fixture(scope="module")
def guarded_site(server):
    with authelia_stand_in() as portal, nginx(location(server, portal=portal)) as proxy:
        yield f"{by_name(proxy.origin)}{PREFIX}/"


@pytest.fixture
def new_page(browser, console_errors):
    contexts, strays = [], []

    def note(request):
        address = urlsplit(request.url)
        if address.scheme == "https" and not address.path.startswith(f"{PREFIX}/"):
            strays.append(request.url)

    def open_page(**options):
        contexts.append(browser.new_context(ignore_https_errors=True, **DESKTOP | options))
        contexts[-1].on("request", note)
        page = contexts[-1].new_page()
        page.on("console", lambda said: said.type == "error" and console_errors.append(said.text))
        page.on("pageerror", console_errors.append)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert strays == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def sign_up(page, name):
    follow(page, "Account")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Make my account")
    expect_member(page, name)


def expect_member(page, name):
    expect(page.get_by_role("link", name=f"Account : {name}")).to_be_visible()


def test_rating_picks_search_charts_and_the_admins_pages(new_page, site):
    page = new_page()
    page.goto(site)
    rate_five(page)
    first = titles(page.locator(".pick"))[0]
    page.locator(".pick").first.get_by_role("button", name="Not for me").click()
    expect_toast(page, first)
    press(page, "Undo")
    expect(page.get_by_role("heading", name=first, exact=True)).to_be_visible()
    page.get_by_text("Steer", exact=True).click()
    page.get_by_role("group", name="Genres", exact=True).get_by_label("Comedy").check()
    expect(page.locator(".pick", has_text="Comedy")).to_have_count(5)
    page.go_back()

    give(suggestion(page, "Reel70x", "Reel70x"), 3)
    expect_toast(page, "Reel70x")
    follow(page, "Explore")
    page.get_by_role("searchbox", name="Find on the map").fill("reel25x")
    press(page, "Show")
    expect(page.locator(".annotation-text").first).to_have_text("Reel25x")
    page.get_by_text("List what is in view").click()
    page.locator(".in-view a").first.click()
    page.wait_for_url(f"{site}films/*")

    sign_in(page)
    expect(page.locator(".plot:has(.cartesianlayer)")).to_have_count(2)


def test_a_movie_night(new_page, site):
    host, friend = new_page(), new_page(**PHONE)
    for page in (host, friend):
        page.goto(site)
        rate_five(page)
    follow(host, "Start a movie night")
    host.get_by_label("Your name").fill("Ann")
    press(host, "Start a movie night")
    friend.goto(host.locator("#night-link").input_value())
    friend.get_by_label("Your name").fill("Ben")
    press(friend, "Join with my ratings")
    expect(host.locator(".people")).to_contain_text("Ben")

    friend.locator(".pick").first.get_by_role("button", name="Vote").tap()
    expect(host.locator(".vote-count").first).to_have_text("1 vote")
    press(host, "Close the vote")
    expect(friend.locator(".winner h2")).to_be_visible()


def test_linking_a_library_and_its_posters(new_page, site, jellyfin):
    jellyfin.films += [Movie(7, "Reel7x", 1974)]
    page = new_page()
    page.goto(site)
    sign_up(page, "Gil")
    sign_in(page)
    follow(page, "Connections")
    form = page.locator("form[action$='/servers/jellyfin']")
    form.locator("[name=address]").fill(jellyfin.url)
    form.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()

    page.goto(f"{site}account/connections")
    press(page, "Link Jellyfin")
    jellyfin.approve(page.locator(".code").inner_text(), jellyfin.add_user("gil"))
    expect(page.get_by_text("1 film in your library")).to_be_visible(timeout=60_000)
    page.goto(f"{site}films/7")
    expect(page.locator("img[src*='/poster']").first).to_have_js_property("naturalWidth", 1)
    play = page.get_by_role("link", name="Play").first
    assert play.get_attribute("href").startswith(f"{PREFIX}/films/7/play/jellyfin")


def test_a_guest_keeps_their_ratings_and_both_ways_in_go_on_working(new_page, server, site):
    page, directly = new_page(), by_name(server.url)
    page.goto(directly)
    rate_five(page)
    page.goto(f"{site}ratings")
    expect(page.locator(".row")).to_have_count(5)
    sign_up(page, "Cy")

    page.goto(directly)
    sign_up(page, "Dee")
    page.goto(site)
    expect_member(page, "Cy")


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_signing_in_through_the_proxy(new_page, site, guarded_site, screen):
    old, new = (f"{each}{screen['viewport']['width']}" for each in ("Eve", "Fay"))
    earlier, page = new_page(), new_page(**screen)
    earlier.goto(site)
    sign_up(earlier, old)

    def arrive_as(name):
        page.context.add_cookies([{"name": PORTAL_COOKIE, "value": name, "url": guarded_site}])
        page.goto(f"{guarded_site}account")

    arrive_as(old.lower())
    expect(page.get_by_text("A member here has that name already")).to_be_visible()
    assert_usable(page)
    page.get_by_label("Its password").fill(PASSWORD)
    page.get_by_role("button", name="Use that account").dblclick()
    expect(page.get_by_role("heading", name=f"Hello, {old}")).to_be_visible()

    arrive_as(new)
    expect(page.get_by_role("heading", name="You need no password here")).to_be_visible()
    assert_usable(page)
    press(page, "Sign out")
    rate_five(page)
    follow(page, "Account")
    follow(page, "Sign in")
    follow(page, f"Continue as {new}")
    assert_usable(page)
    press(page, "Continue to my account")
    follow(page, "My ratings")
    expect(page.locator(".row")).to_have_count(5)
    expect_member(page, new)
