import pytest
from playwright.sync_api import expect

from tests.browser.visiting import PHONE, assert_usable, sign_in


@pytest.fixture(scope="module")
def server(town_server):
    return town_server


def test_an_admin_retrains_from_a_phone_and_can_follow_it_on_a_desktop(visit):
    page, desktop = visit(**PHONE), visit()
    sign_in(desktop)
    sign_in(page)
    before = page.locator("tbody tr").count()
    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    desktop.reload()
    for each in (page, desktop):
        snapshots = each.locator("tbody tr")
        expect(snapshots).to_have_count(before + 1, timeout=180_000)
        expect(snapshots.first).to_contain_text("In service")
        assert_usable(each)


def test_an_admin_tunes_and_keeps_the_winner(visit):
    page = visit()
    sign_in(page)
    page.get_by_role("link", name="Compare").click()
    page.get_by_label("Candidates").fill("7")
    page.get_by_role("button", name="Tune").click()
    expect(page.get_by_text("Last job (tune): done")).to_be_visible(timeout=180_000)
    expect(page.get_by_role("region", name="Every candidate").locator("tbody tr")).to_have_count(7)
    page.get_by_role("button", name="Keep the best for retrains").click()
    expect(page.get_by_text("Retrains on this data set use")).to_be_visible()
