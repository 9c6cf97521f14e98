"""A host at a desk and a friend on a phone, over a household's plain HTTP."""

from playwright.sync_api import expect

from tests.browser.visiting import (
    HOUSEHOLD_HOST,
    PHONE,
    assert_usable,
    give,
    rate_five,
    titles,
)


def start_a_night(page):
    rate_five(page)
    page.get_by_role("link", name="Start a movie night").click()
    assert_usable(page)
    page.get_by_label("Your name").fill("Ann")
    page.get_by_role("button", name="Start a movie night").click()
    expect(page.locator(".pick")).to_have_count(5)


def copied_link(page):
    page.get_by_role("button", name="Copy link").click()
    box = page.get_by_role("searchbox", name="Search films")
    box.press("Control+V")
    link = box.input_value()
    box.clear()
    return link


def join(page, link):
    page.goto(link)
    assert_usable(page)
    page.get_by_label("Your name").fill("Ben")
    page.get_by_role("button", name="Join and rate five films").click()


def test_a_friend_joins_and_both_see_the_same_films_until_it_ends(visit, server, console_errors):
    household = server.url.replace("127.0.0.1", HOUSEHOLD_HOST)
    host = visit(base_url=household)
    friend = visit(base_url=household, color_scheme="dark", **PHONE)
    start_a_night(host)
    assert not host.evaluate("isSecureContext")
    link = copied_link(host)
    assert link == host.url

    join(friend, link)
    expect(host.locator(".people")).to_contain_text("Ben still rating")
    ann, ben = (each.bounding_box() for each in host.locator(".people li").all())
    assert (ann["x"], ann["width"]) == (ben["x"], ben["width"])  # one list, not columns
    for count in range(5):
        expect(friend.get_by_text(f"{count} of 5")).to_be_visible()
        give(friend.locator(".card").nth(count + 5), 4)
    friend.wait_for_url(link)

    for page in (host, friend):
        expect(page.locator(".pick").first.locator("dt")).to_have_text(["Ann", "Ben"])
        assert_usable(page)
    films = titles(host.locator(".pick"))
    assert len(films) == 5
    assert titles(friend.locator(".pick")) == films
    assert (
        friend.locator(".pick dd").all_inner_texts() == host.locator(".pick dd").all_inner_texts()
    )

    friend.locator(".pick").first.get_by_role("button", name="Not tonight").click()
    for page in (host, friend):
        expect(page.get_by_role("heading", name=films[0], exact=True)).to_have_count(0)

    host.get_by_text("Steer for everyone").click()
    host.get_by_role("group", name="Genres", exact=True).get_by_label("Comedy").check()
    assert_usable(host)
    host.get_by_role("button", name="Show these to everyone").click()
    expect(friend.get_by_text("The host asked for: Comedy")).to_be_visible()
    expect(friend.locator(".pick", has_text="Comedy")).to_have_count(5)

    host.get_by_role("button", name="Remove Ben").click()
    expect(friend.get_by_role("button", name="Join with my ratings")).to_be_visible()
    friend.get_by_label("Your name").fill("Ben")
    friend.get_by_role("button", name="Join with my ratings").click()
    expect(friend.locator(".pick")).to_have_count(5)

    host.get_by_text("End this movie night").click()
    host.get_by_role("button", name="End it for everyone").click()
    expect(friend.get_by_text("There is no movie night here")).to_be_visible()
    assert "404" in console_errors.pop()
