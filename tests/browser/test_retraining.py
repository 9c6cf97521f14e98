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


def test_a_wrong_field_loses_neither_the_other_fields_nor_the_tables(visit, console_errors):
    page = visit(**PHONE)
    sign_in(page)
    page.get_by_role("link", name="Backups").click()
    assert_usable(page)
    page.get_by_role("link", name="Data", exact=True).click()
    for table in ("ratings", "items"):
        chosen = {"name": f"{table}.csv", "mimeType": "text/csv", "buffer": b"id"}
        page.get_by_label(f"Table of {table}").set_input_files(chosen)
    page.get_by_label("One item is a").fill("album")
    page.locator("[name=scale]").fill("five")
    page.get_by_role("button", name="Upload and load the tables").click()
    expect(page.get_by_text("Give the scale")).to_be_visible()
    expect(page.get_by_label("One item is a")).to_have_value("album")
    expect(page.get_by_text("is kept from your last try")).to_have_count(2)
    expect(page.locator("form:has([name=scale]) :invalid")).to_have_count(0)
    assert_usable(page)
    assert "422" in console_errors.pop()
