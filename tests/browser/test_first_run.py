import re
import zipfile

import pytest
from playwright.sync_api import expect

from ratefive.services.jobs import runner
from tests.browser.visiting import PHONE, assert_usable
from tests.support.processes import ADMIN_PASSWORD, ratefive, serving, wait_for
from tests.support.wikimedia import standing_in


@pytest.fixture
def outside():
    with standing_in() as stand_in:
        yield stand_in


def addresses_of(stand_in):
    return stand_in.settings | {"contact": ""}


def link_in_log(server):
    wait_for(lambda: server.get("/healthz")[0])
    (link,) = re.findall(r"http://\S+token=\S+", server.log.read_text())
    return link


def test_the_owner_sets_up_while_the_site_gets_ready(browser, empty_site, outside, tmp_path):
    home = empty_site.settings.home
    # Holding the job's lock keeps the site from getting ready.
    with (
        runner.running(empty_site, "prepare"),
        serving(home, workers=3, wait=False, **addresses_of(outside)) as server,
        browser.new_context(**PHONE) as phone,
    ):
        link = link_in_log(server)
        token = link.partition("token=")[2]
        assert "Getting ready" in server.get("/")[1]
        page, requests = phone.new_page(), []
        page.on("request", lambda request: requests.append(request))
        for _ in range(6):  # whichever worker answers
            page.goto(link)
            expect(page.get_by_role("heading", name="Set up your site")).to_be_visible()
        page.reload()
        assert token not in page.url + page.content() + str(phone.cookies())
        assert_usable(page)

        page.get_by_label("Admin password").fill(ADMIN_PASSWORD)
        page.get_by_label("Run the update now").check()
        page.get_by_role("button", name="Finish setting up").dblclick()
        expect(page.get_by_text("The update starts as soon as")).to_be_visible()
        page.reload()
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()

        assert "Admin sign-in" in server.get(link.removeprefix(server.url))[1]
        assert not any(token in request.headers.get("referer", "") for request in requests)
        assert server.log.read_text().count(token) == 1
        assert outside.requests == []

    assert ratefive(home, "backup", tmp_path / "backup.zip").returncode == 0
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        stored = [backup.read(name) for name in backup.namelist()]
    stored += [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    assert not any(token.encode() in content for content in stored)


def test_a_visitor_looks_up_a_film_once_the_owner_allows_it(browser, camps_home, outside):
    outside.add_film(901, "The Salt Orchard", "2024-05-01", summary="Two sisters inherit a farm.")
    with (
        serving(camps_home, **addresses_of(outside)) as server,
        browser.new_context(**PHONE) as phone,
    ):
        page = phone.new_page()
        page.goto(f"{server.url}/search?q=The Salt Orchard")
        page.get_by_role("link", name="finish setting it up").click()
        expect(page.get_by_text("open the set-up link")).to_be_visible()
        assert_usable(page)

        page.goto(link_in_log(server))
        page.get_by_label("Admin password").fill(ADMIN_PASSWORD)
        page.get_by_label("Let visitors look up").check()
        page.get_by_label("Contact for Wikimedia").fill("ada@example.org")
        page.get_by_role("button", name="Finish setting up").click()
        expect(page.get_by_text("The password is set")).to_be_visible()

        page.goto(f"{server.url}/search?q=The Salt Orchard")
        assert_usable(page)
        assert outside.requests == []
        page.get_by_role("button", name="Look it up").click()
        expect(page.locator("main .row").first).to_have_accessible_name("The Salt Orchard")
        assert all("ada@example.org" in request.user_agent for request in outside.requests)

    with serving(camps_home, workers=1, **addresses_of(outside)) as restarted:
        assert "token" not in restarted.log.read_text()
