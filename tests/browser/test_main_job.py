"""From the first screen to the picks and on, as each kind of visitor meets it."""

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
    star,
    suggestion,
    titles,
)

SCREENS = {"phone": PHONE, "desktop": DESKTOP}


@pytest.mark.parametrize(
    ("screen", "colours"),
    [
        pytest.param("phone", "dark", marks=pytest.mark.quick),
        ("phone", "light"),
        ("desktop", "dark"),
        ("desktop", "light"),
    ],
)
def test_a_guest_rates_five_films_and_looks_around(visit, screen, colours):
    page = visit(**SCREENS[screen], color_scheme=colours)
    for task in (page.get_by_text("0 of 5"), page.get_by_role("searchbox"), page.locator(".stars")):
        expect(task.first).to_be_in_viewport(ratio=1)
    assert_usable(page)
    rate_five(page)

    picks = page.locator(".pick")
    expect(picks).to_have_count(5)
    expect(picks.first.locator(".because cite")).to_be_visible()
    expect(page.get_by_role("heading", name="More like")).to_have_count(3)
    picks.first.get_by_text("Seen it").click()
    expect_toast(page, "How was it?")
    assert_usable(page)

    found = suggestion(page, "casablanka", "Casablanca")
    assert_usable(page)
    found.get_by_role("link").click()
    expect(page.get_by_role("main")).to_contain_text("Michael Curtiz")
    expect(page.locator(".similar li")).to_have_count(12)
    give(page.get_by_role("main"), 3.5)
    expect_toast(page, "You gave Casablanca 3.5 stars")
    assert_usable(page)

    page.get_by_role("link", name="My ratings").click()
    expect(page.locator(".row")).to_have_count(6)
    expect(star(page.locator(".row").first, 3.5)).to_be_checked()
    assert_usable(page)

    sign_in(page)
    assert_usable(page)


def test_it_all_works_without_the_script(visit):
    page = visit(java_script_enabled=False)
    cards = page.locator(".card")
    before = titles(cards)
    cards.first.get_by_role("button", name="Haven’t seen it").click()
    expect_toast(page, before[0])
    assert titles(cards)[1:] == before[1:]

    for count in range(4):
        star(cards.first, 5).check()
        cards.first.get_by_role("button", name="Save").click()
        expect(page.get_by_text(f"{count + 1} of 5")).to_be_visible()
    page.get_by_role("searchbox").fill("casablanca")
    page.get_by_role("button", name="Search").click()
    star(page.locator(".row").first, 4).check()
    page.get_by_role("button", name="Save").click()

    picks = page.locator(".pick")
    expect(picks).to_have_count(5)
    before = titles(picks)
    picks.first.get_by_role("button", name="Not for me").click()
    page.get_by_role("link", name="Close this message").click()
    expect(page.locator("#toast")).to_be_hidden()
    assert before[0] not in titles(picks)


def test_rating_and_sign_in_work_over_plain_http_under_a_household_name(visit, server):
    page = visit(base_url=server.url.replace("127.0.0.1", HOUSEHOLD_HOST))
    assert page.evaluate("isSecureContext") is False
    rate_five(page)
    sign_in(page)
