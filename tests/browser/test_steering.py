"""Each control on the picks page, and the watchlist."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.visiting import (
    DESKTOP,
    PHONE,
    assert_usable,
    expect_toast,
    give,
    suggestion,
    titles,
)


def open_picks(visit, query="", **options):
    page = visit(**options)
    page.goto(f"/picks{query}")
    return page, page.locator(".pick")


def link(page, name):
    return page.get_by_role("link", name=name)


def unfold(page):
    expect(page.get_by_role("slider")).to_be_hidden()
    page.get_by_text("Steer", exact=True).click()


def genre(page, group, name):
    return page.get_by_role("group", name=group, exact=True).get_by_label(name)


def expect_in_use(page, *labels):
    expect(page.locator("a.chip")).to_have_text([f"Clear: {label}×" for label in labels])


def facts(picks):
    """The year, runtime and genres of each."""
    return picks.locator(".pick-facts .meta:first-of-type").all_inner_texts()


def test_each_control_changes_the_picks_in_place(visit):
    page, picks = open_picks(visit)
    page.evaluate("window.neverLeft = true")
    usual = titles(picks)
    unfold(page)

    page.get_by_role("slider").press("End")
    expect_in_use(page, "Hidden gems")
    assert titles(picks) != usual
    page.get_by_role("slider").fill("0")
    expect_in_use(page)

    genre(page, "Genres", "Comedy").check()
    genre(page, "Genres", "Romance").check()
    genre(page, "Leave out these genres", "Romance").check()
    page.get_by_label("From year").fill("1950")
    page.get_by_label("To year").fill("1999")
    page.get_by_label("Longest runtime").select_option(label="2 h")
    page.get_by_role("button", name="Show my picks").click()
    expect(page.get_by_role("slider")).to_be_hidden()
    expect_in_use(page, "Comedy", "No Romance", "1950 to 1999", "Up to 2 h")
    expect(picks).to_have_count(5)
    for line in facts(picks):
        assert re.fullmatch(r"19[5-9]\d · (\d+ min|1 h.*|2 h) · .*Comedy.*", line)
        assert "Romance" not in line

    in_any_language = titles(picks)
    unfold(page)
    page.get_by_label("Language").select_option("French")
    expect(link(page, "Clear: In French")).to_be_visible()
    assert titles(picks) != in_any_language

    link(page, "Clear all").click()
    expect_in_use(page)
    assert titles(picks) == usual
    expect(page.locator("#steering input:checked")).to_have_count(0)
    expect(page.get_by_label("From year")).to_have_value("")
    expect(page.get_by_label("Language")).to_have_value("")

    page.go_back()
    expect(page.get_by_label("Language")).to_have_value("French")
    expect(genre(page, "Leave out these genres", "Romance")).to_be_checked()
    assert page.evaluate("window.neverLeft")


def test_five_more_and_the_steering_last_through_answers_undo_and_a_reload(visit):
    page, picks = open_picks(visit, "?genres=Western", **PHONE)
    first = titles(picks)
    link(page, "Five more").tap()
    expect(link(page, "Previous five")).to_be_attached()
    expect(picks.first).to_be_focused()
    expect(picks.first).to_be_in_viewport()
    more = titles(picks)
    assert len({*first, *more}) == 10

    picks.first.get_by_role("button", name="Not for me").tap()
    page.get_by_role("button", name="Undo").tap()
    expect_toast(page, "Undone")
    assert titles(picks) == more
    picks.first.get_by_text("Seen it").tap()
    give(page.locator("#toast"), 4)
    expect_toast(page, "You gave")
    page.reload()
    assert titles(picks)[1:] == more[1:]
    assert all("Western" in line for line in facts(picks))

    link(page, "Previous five").tap()
    expect(link(page, "Previous five")).to_be_hidden()
    assert titles(picks) == first


def test_years_in_the_wrong_order_are_refused_and_stay_for_mending(visit, console_errors):
    page, _ = open_picks(visit, "?year_to=1990")
    unfold(page)
    page.get_by_label("From year").fill("2000")
    page.get_by_label("To year").click()
    expect_toast(page, "The first year comes after the last")
    page.get_by_label("To year").fill("2005")
    page.keyboard.press("Enter")
    expect_in_use(page, "2000 to 2005")
    expect(page.locator("#toast")).to_be_hidden()
    assert "422" in console_errors.pop()


@pytest.mark.parametrize(("screen", "colours"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_when_few_films_fit_it_says_why_and_offers_more(visit, screen, colours):
    query = "?genres=Western&without_genres=Musical&year_to=1930&gems=-1"
    page, picks = open_picks(visit, query, **screen, color_scheme=colours)
    expect(page.get_by_role("heading", name=re.compile(r"Only \d films? fit"))).to_be_visible()
    picks.first.get_by_role("button", name="Add to Watchlist").click()
    expect_toast(page, "is on your watchlist")
    unfold(page)
    assert_usable(page)
    link(page, "Clear “1930 or earlier”").click()
    expect(picks).to_have_count(5)


def test_films_join_the_watchlist_from_anywhere_and_one_is_picked_for_tonight(visit):
    page, picks = open_picks(visit, "?genres=Animation")
    cartoon = titles(picks)[1]
    picks.nth(1).get_by_role("button", name="Add to Watchlist").click()
    expect(picks.nth(1).get_by_role("button", name="On watchlist")).to_be_focused()

    found = suggestion(page, "casablanca", "Casablanca")
    found.get_by_role("button", name="Add to Watchlist").click()
    expect(found.get_by_role("button", name="On watchlist")).to_be_focused()
    page.keyboard.press("Escape")

    link(page, "Pick tonight’s film").click()
    expect(picks).to_have_count(1)
    assert titles(picks) == [cartoon]
    link(page, "Clear: Animation").click()
    expect_in_use(page, "From my watchlist")
    tonight = titles(picks)
    link(page, "Pick another").click()
    expect(link(page, "The one before")).to_be_visible()
    assert {*tonight, *titles(picks)} == {cartoon, "Casablanca"}

    picks.get_by_role("heading").get_by_role("link").click()
    page.get_by_role("button", name="On watchlist").click()
    page.get_by_role("button", name="Add to Watchlist").click()
    expect_toast(page, "is on your watchlist")
    page.goto("/ratings?list=watchlist")
    page.get_by_role("listitem", name="Casablanca").get_by_role("button", name="Remove").click()
    expect(page.locator(".row")).to_have_count(1)
    assert_usable(page)


def test_steering_works_as_a_plain_form(visit):
    page, picks = open_picks(visit, java_script_enabled=False)
    unfold(page)
    genre(page, "Genres", "Horror").check()
    page.get_by_role("slider").press("ArrowLeft")
    page.get_by_role("button", name="Show my picks").click()
    expect_in_use(page, "Horror", "More crowd-pleasers")
    link(page, "Five more").click()
    expect(link(page, "Previous five")).to_be_visible()
    chosen = titles(picks)[0]
    picks.first.get_by_role("button", name="Add to Watchlist").click()
    link(page, "Pick tonight’s film").click()
    expect_in_use(page, "From my watchlist", "Horror", "More crowd-pleasers")
    assert titles(picks) == [chosen]
