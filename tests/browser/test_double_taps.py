"""Real double taps, reloads and Back, with the script and without."""

import pytest
from playwright.sync_api import expect

from ratefive.services.jobs import runner
from ratefive.services.site import open_site
from ratefive.settings import Settings
from tests.browser.visiting import (
    PHONE,
    assert_usable,
    double_tap,
    expect_toast,
    sign_in,
    star,
    titles,
)
from tests.support.accounts import PASSWORD
from tests.support.forms import csrf_token_in

GAPS = (0.06, 0.3)
with_and_without_script = pytest.mark.parametrize("script", [True, False])


@pytest.fixture(scope="module")
def server(town_server):
    return town_server


@pytest.fixture
def town(server):
    site = open_site(Settings(home=server.log.with_name("home")))
    yield site
    site.database.close()


def say(page, verb, films, **fields):
    token = csrf_token_in(page.content())
    for film in films:
        assert page.request.post(f"/films/{film}/{verb}", form={"csrf_token": token} | fields).ok


def button(within, name):
    return within.get_by_role("button", name=name).first


@with_and_without_script
def test_remove_takes_one_rating(visit, script):
    page = visit(**PHONE, java_script_enabled=script, reduced_motion="reduce")
    say(page, "rate", range(1, 7), stars=4)
    page.goto("/ratings")
    rows = page.locator(".row")
    before = titles(rows)
    for count, gap in enumerate(GAPS, 1):
        double_tap(button(rows, "Remove"), gap)
        expect(rows).to_have_count(len(before) - count)
    page.reload()
    assert titles(rows) == before[len(GAPS) :]


def test_stars_on_the_watchlist_rate_one_film(visit):
    page = visit(**PHONE)
    say(page, "mark", range(1, 7), kind="watchlist")
    for count, gap in enumerate(GAPS, 1):
        page.goto("/ratings?list=watchlist")
        double_tap(star(page.locator(".row").first, 4), gap)
        expect_toast(page, "4 stars")
        page.goto("/ratings")
        expect(page.locator(".row")).to_have_count(count)


@with_and_without_script
def test_watchlist_in_search_adds_and_does_not_remove(visit, script):
    page = visit(**PHONE, java_script_enabled=script)
    page.get_by_role("searchbox").fill(titles(page.locator(".card"))[0].split()[0])
    page.keyboard.press("Enter")
    page.wait_for_url("**/search?*")
    for place, gap in enumerate(GAPS):
        row = page.locator(".row").nth(place)
        title = row.get_attribute("aria-label")
        double_tap(button(row, "Add to watchlist"), gap)
        expect_toast(page, title)
    page.goto("/ratings?list=watchlist")
    expect(page.locator(".row")).to_have_count(len(GAPS))


@pytest.mark.parametrize(("script", "gap"), [(False, 0.06), (True, 0.15)])
def test_an_account_a_password_and_a_night_are_each_made_once(visit, script, gap):
    page = visit(**PHONE, java_script_enabled=script)
    say(page, "rate", [1], stars=4)
    page.goto("/account")
    page.get_by_label("Name").fill(f"Ann {gap}")
    page.get_by_label("Password").fill(PASSWORD)
    double_tap(button(page, "Make my account"), gap)
    expect(page.get_by_text("Your account holds 1 rating")).to_be_visible()

    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").fill("another password")
    double_tap(button(page, "Change password"), gap)
    expect(page.get_by_label("New password")).to_be_empty()
    page.wait_for_load_state("networkidle")
    page.goto("/nights")
    page.locator("[name=name]").fill("Ann")
    double_tap(button(page, "Start a movie night"), gap)
    page.wait_for_url("**/nights/*")
    page.go_back()
    expect(page.locator('main a[href^="/nights/"]')).to_have_count(1)
    page.goto("/account")
    expect(page.get_by_text("Your account holds 1 rating")).to_be_visible()


def test_a_one_time_password_outlasts_a_double_tap_a_reload_and_the_end_of_a_job(visit, town):
    page = visit(**PHONE)
    sign_in(page)
    page.goto("/admin/visitors")
    page.locator("[name=name]").fill("Bo")
    double_tap(button(page, "Add member"), 0.06)
    secret = page.locator(".secret")
    expect(secret).to_be_visible()
    page.goto("/admin/visitors")
    page.get_by_role("link", name="Bo", exact=True).click()
    with runner.running(town, "train") as job:
        button(page, "Reset password").click()
        password = secret.inner_text()
        page.reload()
        expect(page.get_by_role("progressbar")).to_be_visible()
        job.end(runner.State.DONE, "Trained.")
    expect(page.get_by_text("Last job (train)")).to_be_visible()
    expect(secret).to_have_text(password)


def test_the_end_of_a_job_leaves_a_half_filled_form_ready_to_send(visit, town):
    page = visit(**PHONE)
    sign_in(page)
    with runner.running(town, "train") as job:
        page.goto("/admin/compare")
        page.get_by_label("Candidates").fill("7")
        job.end(runner.State.DONE, "Trained.")
    expect(button(page, "Tune")).to_be_enabled()
    expect(page.get_by_label("Candidates")).to_have_value("7")
    expect(page.get_by_role("link", name="Bring it up to date")).to_be_visible()
    assert_usable(page)
