import re
import shutil

import pytest
from playwright.sync_api import expect

from ratefive.services.accounts import passwords
from ratefive.services.site import open_site
from ratefive.settings import Settings
from ratefive.store import members
from tests.browser.visiting import PHONE, assert_usable
from tests.support.accounts import PASSWORD
from tests.support.jellyfin import Jellyfin
from tests.support.linked import link_server, sync
from tests.support.processes import serving
from tests.support.stand_ins import Movie


@pytest.fixture(scope="module")
def server(camps_original, tmp_path_factory):
    """Ann's Jellyfin has been synced."""
    home = shutil.copytree(camps_original, tmp_path_factory.mktemp("linked") / "home")
    site = open_site(Settings(home=home))
    with Jellyfin(films=[Movie(1, "Amber", 1981), Movie(31, "Low Tide")]).running() as jellyfin:
        link_server(site, jellyfin, jellyfin.add_user("ann", watched={1}, favourites={31}))
        sync(site)
        with site.database.writing() as connection:
            ann = members.named(connection, "ann")
            members.set_password(connection, ann.id, passwords.hashed(PASSWORD))
        site.database.close()
        with serving(home, workers=1) as running:
            yield running


def test_it_leads_to_its_link_and_can_be_undone_once_that_is_gone(visit):
    page = visit(**PHONE)
    page.goto("/sign-in?next=/import")
    page.get_by_label("Name").fill("ann")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_text("Linked since")).to_contain_text("2 films matched")
    page.get_by_role("link", name="Jellyfin: ann", exact=True).click()
    expect(page.get_by_role("link", name="Low Tide")).to_be_visible()
    assert_usable(page)
    report = page.url
    page.goto(f"{report}/undo")
    expect(page).to_have_title(re.compile("Connections"))
    page.goto("/ratings")
    page.get_by_role("link", name="Start over").click()
    expect(page.get_by_text("Your linked accounts stay")).to_be_visible()

    page.goto(report)
    page.get_by_role("link", name="Check or unlink the account").click()
    page.get_by_text("Unlink…").click()
    page.get_by_role("button", name="Unlink Jellyfin").click()
    expect(page.get_by_role("button", name="Link Jellyfin", exact=True)).to_be_visible()
    page.goto(report)
    expect(page.get_by_role("heading", name="Low Tide")).to_be_visible()
    page.get_by_role("link", name="Undo this import").click()
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_text("The import of Jellyfin: ann is undone.")).to_be_visible()
