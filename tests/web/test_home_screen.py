"""An installed app has no address bar and no Back button, so every page must lead on."""

import re
import struct
from urllib.parse import urljoin

import pytest

from ratefive.domain.errors import StorageError
from ratefive.web import create_app
from tests.support.accounts import send, sign_up
from tests.support.crawling import Page, endpoint_of
from tests.support.forms import sign_in_as_admin
from tests.support.pages import rate


def test_the_manifest_and_its_icons_are_served_while_getting_ready(empty_site):
    app = create_app(empty_site.settings)
    client = app.test_client()
    page = client.get("/")
    assert page.status_code == 503
    links = dict(re.findall(r'<link rel="([\w-]+)" href="([^"]+)"', page.text))
    with client.get(links["manifest"]) as manifest:
        assert manifest.mimetype == "application/manifest+json"
        sizes = {urljoin(links["manifest"], i["src"]): i["sizes"] for i in manifest.json["icons"]}
    for address, size in (sizes | {links["apple-touch-icon"]: "180x180"}).items():
        with client.get(address) as icon:
            assert icon.mimetype == "image/png"
            assert "{}x{}".format(*struct.unpack(">II", icon.data[16:24])) == size
    app.extensions["site"].database.close()


@pytest.mark.slow
def test_every_link_leads_to_a_page_with_a_way_home_or_to_a_download(town_client, quick_hashes):
    client = sign_in_as_admin(sign_up(town_client, "Ann"))
    rate(client, dict.fromkeys(range(1, 6), 5))
    send(client, "/export/lists/renew")
    waiting, read = ["/", send(client, "/nights", name="Ann").location], set()
    for address in waiting:
        if (endpoint := endpoint_of(client, address, "GET")) not in read:
            read.add(endpoint)
            with client.get(address) as response:
                is_download = "attachment" in response.headers.get("Content-Disposition", "")
                links = [response.location] if response.location else Page(client, address).links
                assert is_download or response.location or "/" in links, address
            waiting += links
    assert len(read) > 25


def test_an_error_and_an_outage_lead_home(camps_app, client):
    def fail():
        raise StorageError("The disk is gone.")

    assert "/" in Page(client, "/no-such-page").links
    camps_app.view_functions["picks.page"] = fail
    assert client.get("/picks").status_code == 503
    assert Page(client, "/picks").links == ["/"]
