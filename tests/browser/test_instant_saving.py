"""What the script adds: stars by thumb and key, and pages that change in place."""

from playwright.sync_api import expect

from tests.browser.visiting import PHONE, expect_toast, give, rate_five, star, suggestion, titles


def centre(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def swipe(page, start, end):
    finger = page.context.new_cdp_session(page)
    for step in range(9):
        point = {axis: start[axis] + (end[axis] - start[axis]) * step / 8 for axis in "xy"}
        kind = "touchMove" if step else "touchStart"
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_sliding_across_the_stars_saves_and_scrolling_over_them_does_not(visit):
    page = visit(**PHONE)
    card = page.locator(".card").first
    swipe(page, centre(star(card, 1)), centre(star(card, 3.5)))
    expect_toast(page, "3.5 stars")

    start = centre(star(card, 2))
    swipe(page, start, start | {"y": start["y"] - 40})
    page.wait_for_function("() => scrollY > 0")
    expect(card.locator(":checked")).to_have_count(0)
    page.reload()
    expect(page.get_by_text("1 of 5")).to_be_visible()


def test_arrow_keys_only_choose_and_enter_saves(visit):
    page = visit()
    card = page.locator(".card").nth(2)
    (title,) = titles(card)
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    star(card, 0.5).focus()
    for _ in range(7):
        page.keyboard.press("ArrowRight")
    expect(card.get_by_role("button", name="Save")).to_be_visible()
    page.keyboard.press("Enter")

    expect(page.get_by_role("status")).to_have_text(f"You gave {title} 4 stars. 4 more to go.")
    assert len(posts) == 1
    expect(card).not_to_have_accessible_name(title)
    expect(card).to_be_focused()


def test_quick_ratings_all_count_and_replace_only_their_own_cards(visit):
    page = visit()
    cards = page.locator(".card")
    before = titles(cards)
    for place in range(3):
        page.mouse.dblclick(**centre(star(cards.nth(place), 4)))
    expect(page.get_by_text("3 of 5")).to_be_visible()
    after = titles(cards)
    assert after[3:] == before[3:]
    assert len({*before, *after}) == len(before) + 3


def test_a_pick_is_replaced_in_place_and_undo_brings_it_back(visit):
    page = visit()
    rate_five(page)
    picks = page.locator(".pick")
    before = titles(picks)
    picks.nth(1).get_by_role("button", name="Not for me").click()
    expect_toast(page, "won’t be picked again")
    page.get_by_role("button", name="Undo").click()
    expect(picks.nth(1)).to_be_focused()
    assert titles(picks) == before

    picks.first.get_by_text("Seen it").click()
    give(page.locator("#toast"), 0.5)
    expect_toast(page, "0.5 stars")
    after = titles(picks)
    assert after[0] not in before
    assert after[1:] == before[1:]
    page.reload()
    assert titles(picks) == after


def test_seen_it_is_stored_with_one_tap(visit):
    page = visit(**PHONE)
    rate_five(page)
    picks = page.locator(".pick")
    seen = titles(picks)[0]
    picks.first.get_by_role("button", name="Seen it").tap()
    expect_toast(page, f"You’ve seen {seen}")
    page.goto("/picks")
    assert seen not in titles(picks)
    page.goto("/ratings?list=seen")
    assert titles(page.locator(".row")) == [seen]


def test_a_tap_on_the_stars_that_are_shown_is_stored_too(visit):
    page = visit()
    page.goto("/import")
    table = b"Title,Year,Rating (1-5)\nToy Story,1995,4\n"
    page.locator("input[type=file]").set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": table}
    )
    page.get_by_role("button", name="Import").click()
    page.wait_for_url("**/picks")
    page.goto("/ratings")
    give(page.locator(".row"), 4)
    expect_toast(page, "You gave Toy Story 4 stars")


def test_picks_follow_ratings_from_the_search_box(visit):
    page = visit()
    page.goto("/picks")
    picks = page.locator(".pick")
    for title in ("Bambi", "Dumbo", "Babe"):
        give(suggestion(page, title, title), 5)
        expect_toast(page, f"You gave {title}")
    shown = set(titles(picks))
    page.goto("/picks")
    assert shown == set(titles(picks))


def test_a_favourite_is_rated_from_the_suggestions(visit):
    page = visit()
    found = suggestion(page, "amelie", "Amelie")
    page.keyboard.press("ArrowDown")
    expect(found.get_by_role("link")).to_be_focused()
    give(found, 5)
    expect(page.get_by_text("1 of 5")).to_be_visible()
    expect(star(found, 5)).to_be_checked()
    page.keyboard.press("Escape")
    expect(found).to_be_hidden()
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_a_changed_rating_stays_in_its_row_and_can_be_undone_or_removed(visit):
    page = visit()
    rate_five(page)
    page.get_by_role("link", name="My ratings").click()
    rows = page.locator(".row")
    expect(rows).to_have_count(5)
    before = titles(rows)
    give(rows.nth(2), 2)
    expect_toast(page, "2 stars")
    assert titles(rows) == before
    page.get_by_role("button", name="Undo").click()
    expect(star(rows.nth(2), 4.5)).to_be_checked()
    rows.first.get_by_role("button", name="Remove").click()
    expect(rows).to_have_count(4)
    assert titles(rows) == before[1:]


def test_a_failed_save_is_told_and_can_be_tried_again(visit, console_errors):
    page = visit()
    card = page.locator(".card").first
    page.route("**/rate", lambda route: route.abort("internetdisconnected"), times=1)
    give(card, 4)
    expect_toast(page, "Not saved. The site can’t be reached.")
    expect(star(card, 4)).not_to_be_checked()
    assert "ERR_INTERNET_DISCONNECTED" in console_errors.pop()

    give(card, 4)
    expect(page.get_by_text("1 of 5")).to_be_visible()
