"""What helps someone to choose on a phone: the first screen, the favourites and a film's page."""

import re

from playwright.sync_api import expect

from tests.browser.visiting import PHONE, assert_usable, expect_toast, give, rate_five, titles

TALL_PHONE = PHONE | {"viewport": {"width": 390, "height": 844}}


def open_picks(visit):
    page = visit(**TALL_PHONE)
    rate_five(page)
    return page, page.locator(".pick")


def expect_two_whole_picks(picks):
    assert picks.page.evaluate("scrollY") == 0
    for place in (0, 1):
        expect(picks.nth(place)).to_be_in_viewport(ratio=0.95)  # all but its padding
        expect(picks.nth(place).get_by_role("link", name="Trailer")).to_be_visible()


def test_the_first_screen_shows_two_picks_however_they_are_steered(visit):
    page, picks = open_picks(visit)
    expect_two_whole_picks(picks)
    expect(picks.first.locator(".summary")).to_be_visible()
    top = picks.first.bounding_box()["y"]

    page.get_by_text("Steer", exact=True).tap()
    page.get_by_role("group", name="In the mood for").get_by_label("Funny").tap()
    page.get_by_role("group", name="Leave out these moods").get_by_label("Violent").tap()
    page.get_by_label("From year").fill("1980")
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator("a.chip")).to_have_count(4)
    expect(page.locator("a.chip").first).to_have_text("Clear: Funny×")
    facts = picks.first.locator(".pick-facts").bounding_box()
    assert picks.first.bounding_box()["y"] == top
    assert facts["y"] + facts["height"] < page.locator("#steering").bounding_box()["y"]

    page.get_by_role("button", name="Show my picks").tap()
    expect(page.get_by_role("slider")).to_be_hidden()
    expect_two_whole_picks(picks)
    assert_usable(page)


def test_a_favourite_is_one_tap_from_an_answer_and_the_others_hold_still(visit):
    page, picks = open_picks(visit)
    row = page.locator(".favourite")
    first, *others = titles(row)
    row.first.get_by_role("button", name="Not seen").tap()
    expect_toast(page, f"You haven’t seen {first}")
    assert first in titles(picks)

    give(row.first, 4)
    expect_toast(page, "You gave")
    five = titles(picks)
    row.first.get_by_role("button", name=re.compile("^Seen")).tap()
    expect_toast(page, "You’ve seen")
    assert (titles(picks), titles(row)[1:]) == (five, others)

    page.get_by_text("Steer", exact=True).tap()
    page.get_by_label("Include films probably seen already").tap()
    expect(row).to_have_count(0)
    assert titles(picks) != five


def test_a_toast_fades_but_not_from_under_the_pointer(visit):
    page = visit()
    page.clock.install()
    page.goto("/picks")
    page.get_by_role("button", name="Not for me").first.click()
    page.get_by_role("button", name="Undo").hover()
    page.clock.run_for(20_000)
    assert page.locator("#toast").is_visible()
    page.mouse.move(0, 0)
    page.clock.run_for(9_000)
    assert page.locator("#toast").is_hidden()


def test_a_film_page_leads_to_funnier_films_and_to_its_director(visit):
    page = visit(**PHONE, color_scheme="dark")
    page.goto("/search?q=Se7en")
    page.locator(".row h2 a").first.tap()
    expect(page.get_by_role("list", name="Age and moods")).to_contain_text("Ages 17 and up")
    alike = page.locator("#similar .shelf li")
    expect(alike).to_have_count(6)
    usual = alike.all_inner_texts()

    page.get_by_role("link", name="funnier").tap()
    expect(page.get_by_role("heading", name="Like this, but funnier")).to_be_in_viewport()
    assert_usable(page)
    assert alike.all_inner_texts() != usual
    page.get_by_role("link", name="Just like this").tap()
    expect(page.get_by_role("heading", name="Similar titles")).to_be_in_viewport()
    assert alike.all_inner_texts() == usual

    page.get_by_role("link", name="David Fincher").tap()
    expect(page.get_by_role("listitem", name="Zodiac")).to_be_visible()
