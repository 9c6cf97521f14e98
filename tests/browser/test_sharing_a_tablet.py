import pytest
from playwright.sync_api import expect

from tests.browser.visiting import PHONE, assert_usable, expect_toast, give
from tests.support.accounts import PASSWORD
from tests.support.processes import serving


@pytest.fixture
def server(camps_home):
    with serving(camps_home) as running:
        yield running


def rate_one(page, place, total):
    give(page.locator(".card").nth(place), 4)
    expect(page.get_by_text(f"{total} of 5")).to_be_visible()


def press(page, role, name):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def test_a_member_and_a_guest_take_turns_at_one_device(visit):
    page = visit(**PHONE)
    rate_one(page, 0, total=1)
    press(page, "link", "Account")
    assert_usable(page)
    page.get_by_label("Name").fill("Zoë")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "button", "Make my account")
    links = page.get_by_role("navigation", name="Main").get_by_role("link").all()
    assert len({link.bounding_box()["y"] for link in links}) == 1  # they fit in one row

    left_open = page.context.new_page()
    left_open.goto("/")
    press(page, "link", "Someone else")
    press(page, "button", "Someone new")
    give(left_open.locator(".card").nth(3), 1)
    expect_toast(left_open, "Not saved. This page was opened before someone")
    page.bring_to_front()
    page.reload()
    rate_one(page, 1, total=1)

    page.goto("/someone-else")
    assert_usable(page)
    page.get_by_label("list me as").fill("Sam")
    press(page, "button", "Zoë")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "button", "Sign in")
    rate_one(page, 2, total=2)

    page.goto("/someone-else")
    press(page, "button", "Sam")
    expect(page.get_by_text("1 of 5")).to_be_visible()
