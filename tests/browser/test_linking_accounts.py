"""The Connections pages from end to end: a real server and its schedule, and stand-ins."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.visiting import PHONE, assert_usable, double_tap, sign_in
from tests.support.accounts import PASSWORD
from tests.support.jellyfin import Jellyfin
from tests.support.letterboxd import Watch
from tests.support.linking import ADMINS
from tests.support.processes import ADMIN_PASSWORD, serving, wait_for
from tests.support.stand_ins import Movie
from tests.support.visiting import Visitor


@pytest.fixture
def server(camps_original, tmp_path, plex, letterboxd):
    home = shutil.copytree(camps_original, tmp_path / "home")
    outside = plex.settings | letterboxd.settings
    with serving(home, workers=1, admin_password=ADMIN_PASSWORD, **outside) as running:
        yield running


@pytest.fixture
def admin(server):
    visitor = Visitor(server.url)
    visitor.send_form("/admin/sign-in", password=ADMIN_PASSWORD)
    return visitor


def connect(admin, stand_in):
    stand_in.films += [Movie(1), Movie(2), Movie(3)]
    saved = admin.send_form(f"{ADMINS}/servers/{stand_in.service}", address=stand_in.url)
    assert saved.status_code == 303


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def as_a_member(page):
    page.goto("/account")
    page.get_by_label("Name").fill("Ann")
    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Make my account").click()
    expect(page.get_by_role("heading", name="Hello, Ann")).to_be_visible()
    page.get_by_role("link", name="Link Jellyfin, Plex or Letterboxd").click()
    return page


def test_the_admin_connects_switches_and_removes_a_server(visit, jellyfin, console_errors):
    page = visit(**PHONE)
    sign_in(page)
    page.get_by_role("link", name="Connections").click()
    panel = page.get_by_role("region", name="Jellyfin")
    address = panel.get_by_label("Address").first
    address.fill(f"{jellyfin.url}/jellyfin")
    button(panel, "Test").click()
    expect(panel.get_by_role("alert")).to_contain_text("The address may be wrong")
    expect(panel.get_by_role("alert")).to_be_in_viewport()
    address.fill(jellyfin.url.removeprefix("http://") + "/web/index.html#/home")
    button(panel, "Test").click()
    expect(panel).to_contain_text("called “Attic” answered")
    button(panel, "Save").click()
    expect(address).to_have_value(jellyfin.url)
    page.get_by_label("Seerr’s address").fill("seerr.lan:5055")
    button(page.get_by_role("region", name="Seerr"), "Save").click()
    expect(page.get_by_text("Request links are on.")).to_be_in_viewport()
    button(page, "Allow Letterboxd").click()
    expect(page.get_by_role("heading", name="Letterboxd is on")).to_be_in_viewport()

    ann = as_a_member(visit())
    button(ann, "Link Jellyfin").click()
    jellyfin.films += [Movie(1)]
    jellyfin.approve(ann.locator(".code").inner_text(), jellyfin.add_user("annie"))
    expect(ann.get_by_text("Up to date.")).to_be_visible()
    page.reload()
    expect(page.get_by_role("region", name="Members’ links")).to_contain_text("Up to date.")
    guests = page.get_by_role("region", name="What guests see")
    guests.get_by_label("as Ann sees it").check()
    button(guests, "Save").click()
    expect(guests.get_by_text("Guests now see that library.")).to_be_in_viewport()
    assert_usable(page)

    with Jellyfin(server_id="0ther", name="Cellar").running() as other:
        address.fill(other.url)
        button(panel, "Save").click()
        expect(panel).to_contain_text("switching ends 1 link")
        button(panel, "Switch servers").click()
        expect(panel).to_contain_text("Connected to Cellar.")
    expect(page.get_by_text("Nobody has linked an account yet.")).to_be_visible()
    panel.get_by_text("Remove…").click()
    button(panel, "Remove Jellyfin").click()
    expect(panel).to_contain_text("Not connected.")
    assert [("422" in each, "409" in each) for each in console_errors] == [(1, 0), (0, 1)]
    console_errors.clear()


def test_a_member_links_on_a_phone_links_again_and_unlinks(visit, server, admin, media_server):
    connect(admin, media_server)
    name, user = media_server.service.title(), media_server.add_user("annie", watched={1, 2})
    page = as_a_member(visit(**PHONE))
    double_tap(button(page, f"Link {name}"), 0.1)
    code = page.locator(".code")
    expect(code).to_be_in_viewport()
    first = code.inner_text()
    assert_usable(page)
    page.reload()
    page.get_by_role("link", name="My ratings").click()
    page.wait_for_url("**/ratings")
    page.go_back()
    expect(code).to_have_text(first)
    assert first in page.get_by_role("link", name=f"Open {name}").get_attribute("href")

    media_server.expire_codes()
    expect(page.get_by_role("alert")).to_contain_text("The code has expired")
    button(page, f"Link {name}").click()
    media_server.approve(code.inner_text(), user)
    expect(page.get_by_text("3 films in your library: 2 seen.")).to_be_visible()
    assert_usable(page)

    (token,) = media_server.tokens
    media_server.revoke(user)
    button(page, "Sync now").click()
    button(page, "Link again").click()
    media_server.approve(code.inner_text(), user)
    expect(page.get_by_text("Up to date.")).to_be_visible()

    page.get_by_text("Unlink…").click()
    page.get_by_label("Take them away").check()
    double_tap(button(page, f"Unlink {name}"), 0.1)
    expect(page.get_by_text("What came from it is gone.")).to_be_visible()
    page.goto("/ratings?list=seen")
    expect(page.locator(".row")).to_have_count(0)
    assert token not in server.log.read_text()


def test_plain_buttons_do_it_all_without_the_script(visit, admin, jellyfin, letterboxd):
    connect(admin, jellyfin)
    admin.send_form(f"{ADMINS}/letterboxd", feeds="on")
    page = visit(java_script_enabled=False, **PHONE)
    page.goto("/import")
    page.get_by_role("link", name="link your account").click()
    expect(page.get_by_role("link", name="Make an account")).to_be_visible()
    as_a_member(page)
    button(page, "Link Jellyfin").click()
    button(page, "Cancel").click()
    button(page, "Link Jellyfin").click()
    button(page, "I’ve entered it").click()
    expect(page.get_by_role("alert")).to_contain_text("hasn’t seen the code yet")
    jellyfin.approve(page.locator(".code").inner_text(), jellyfin.add_user("annie"))
    button(page, "I’ve entered it").click()
    expect(page.get_by_text("Jellyfin is linked.")).to_be_visible()

    letterboxd.diaries["annie"] = [Watch(4, stars=4.5)]
    page.get_by_label("Your Letterboxd name").fill("Annie")
    button(page, "Link Letterboxd").click()
    expect(page.get_by_text("Letterboxd is linked.")).to_be_in_viewport()
    wait_for(lambda: page.reload() and page.get_by_text("recent diary, 1 with stars.").count())
    page.goto("/ratings")
    expect(page.locator(".row")).to_have_attribute("data-film", "4")
