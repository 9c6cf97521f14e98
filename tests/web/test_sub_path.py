"""X-Forwarded-Prefix. tests/limits/test_behind_nginx.py sends it from a real proxy."""

import re

import pytest

from ratefive.settings import Settings
from ratefive.web import create_app
from tests.support.forms import post
from tests.support.pages import film


def under(prefix):
    return {"X-Forwarded-Prefix": prefix}


def home_link(response):
    return re.search(r'class="wordmark" href="([^"]*)"', response.text)[1]


@pytest.fixture
def proxied(camps_home):
    app = create_app(Settings(home=camps_home, proxies=1))
    yield app.test_client()
    app.extensions["site"].database.close()


def test_without_the_setting_the_prefix_is_ignored(client):
    assert home_link(client.get("/", headers=under("/tv"))) == "/"


def test_the_prefix_is_the_nearest_proxys_and_a_malformed_one_is_ignored(proxied):
    taken = {"/tv": "/tv/", "/tv/": "/tv/", "/": "/", "/a/b.c~": "/a/b.c~/", "/x, /tv": "/tv/"}
    malformed = (
        *("//elsewhere.example", "https://elsewhere.example", "/\\elsewhere.example", "tv"),
        *("/a//b", "/a/../b", "/%2e%2e", "/a;Domain=b", '/"><b>', "/a?b", "/é", "/" + "a" * 100),
    )
    expected = taken | dict.fromkeys(malformed, "/")
    assert {each: home_link(proxied.get("/", headers=under(each))) for each in expected} == expected


def test_nothing_made_for_one_prefix_is_shown_under_another(proxied):
    for page in ("/", "/search?q=film", f"/films/{film(proxied, 1)}"):
        for prefix in ("/one", "/two", ""):
            text = proxied.get(page, headers=under(prefix)).text
            assert set(re.findall(r'="(/one|/two|)/(?:films|static)/', text)) == {prefix}


def test_openapi_names_each_readers_own_sub_path(proxied):
    for prefix in ("/one", "/two", "/"):
        document = proxied.get("/openapi.json", headers=under(prefix)).json
        assert document["servers"] == [{"url": prefix}]


def test_a_form_leads_back_only_to_a_page_under_the_prefix(proxied):
    def rate(back):
        address = f"/films/{film(proxied, 1)}/rate"
        return post(proxied, address, stars=4, next=back, headers=under("/tv"))

    assert rate("/tv/search?q=/..").location == "/tv/search?q=/.."
    assert rate("").location == "/tv/"
    outside = ("/picks", "/tvguide/", "/tv/../mail", "/tv/%2E%2e/mail")
    assert {rate(back).status_code for back in outside} == {422}


def test_each_way_in_has_a_cookie_of_its_own(proxied):
    ways = ({}, {"X-Forwarded-Proto": "https"}, under("/films"), under("/tv"))
    cookies = [proxied.get("/", headers=way).headers["Set-Cookie"] for way in ways]
    assert len({cookie.partition("=")[0] for cookie in cookies}) == len(ways)
    assert [re.search("Path=([^;]*)", each)[1] for each in cookies] == ["/", "/", "/films", "/tv"]
