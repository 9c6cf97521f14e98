"""The site under a sub-path of a real nginx, which answers 418 to any address outside it."""

import fcntl
import html
import re
import shutil
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import parse_qsl, quote, urljoin, urlsplit

import pytest

from ratefive.services.accounts import sent_forms
from tests.support.accounts import PASSWORD
from tests.support.forms import csrf_token_in
from tests.support.linking import code_on
from tests.support.nginx import (
    PORTAL_COOKIE,
    PREFIX,
    SIGN_IN_SETTINGS,
    authelia_stand_in,
    location,
    nginx,
)
from tests.support.processes import ADMIN_PASSWORD, serving, wait_for
from tests.support.stand_ins import Movie

SETTINGS = {"proxies": "1", "admin_password": ADMIN_PASSWORD, "rate_limits": "off"}
TABLE = b"Title,Year,Rating\nReel7x,1974,4.5\nReel8,,3.5\nNo Such Film,,2\n"

# What a browser or a feed reader would fetch, and what it would only send or be sent to.
FETCHED = re.compile(
    r"""\b(?:href|src)=\\?"([^"\\]+)|url\("([^"]+)|(?:from|import) "(\.[^"]+)|"src": "([^"]+)"""
    r"""|\bvalue="(https?://[^"]+)"""
)
NAMED = re.compile(r"""(?:=|: ?|\[|, ?)\\?["'](/[^"'\\]*|\.\./|https?://127[^"'\\]*)""")


def crawl(visitor, *paths):
    """Every address of this host that is mentioned, and the status of each one that was fetched.

    Of addresses that differ only in their numbers or values, the first stands for the rest.
    """
    origin = visitor.url.removesuffix(PREFIX)
    waiting, mentioned, statuses, kinds = [visitor.url + each for each in paths], set(), {}, set()

    def on_this_host(base, addresses):
        whole = (urljoin(base, html.unescape(each)).partition("#")[0] for each in addresses)
        return [each for each in whole if urlsplit(each).hostname == "127.0.0.1"]

    for address in waiting:
        mentioned.add(address)
        parts = urlsplit(address)
        kind = (re.sub(r"/\d+\b", "/1", parts.path), *dict(parse_qsl(parts.query)))
        if kind in kinds or not address.startswith(f"{visitor.url}/"):
            continue
        kinds.add(kind)
        response = visitor.get(address.removeprefix(visitor.url))
        statuses[address.removeprefix(visitor.url)] = response.status_code
        if response.is_redirect:
            waiting += on_this_host(address, [response.headers["Location"]])
        elif "plotly" not in address and re.search(
            "text|json|xml", response.headers["Content-Type"]
        ):
            waiting += on_this_host(address, map("".join, FETCHED.findall(response.text)))
            mentioned.update(on_this_host(address, NAMED.findall(response.text)))
    return {each.removeprefix(origin) for each in mentioned}, statuses


def outside(addresses):
    return {each for each in addresses if not each.startswith(f"{PREFIX}/")}


def led_to(response):
    assert response.is_redirect, response.text
    assert response.headers["Location"].startswith(f"{PREFIX}/")
    return response.headers["Location"].removeprefix(PREFIX)


def link_library(member, jellyfin):
    """The member is the admin too. Returns the pages that the forms lead to."""
    jellyfin.films += [Movie(7, "Reel7x", 1974), Movie(90)]
    saved = led_to(member.send_form("/admin/connections/servers/jellyfin", address=jellyfin.url))
    page = led_to(member.send_form("/account/connections/jellyfin/begin"))
    code = code_on(member.get(page))
    jellyfin.approve(code, jellyfin.add_user("ann"))
    led_to(member.send_form("/account/connections/jellyfin/check", code=code))
    wait_for(lambda: "2 films in your library" in member.get(page).text)
    return saved, page


def test_no_address_anywhere_lies_outside_the_sub_path(town_home, jellyfin):
    with serving(town_home, workers=1, **SETTINGS) as server, nginx(location(server)) as proxy:
        assert server.get("/")[0] == 200  # what this leaves in a cache has no prefix
        ann = proxy.visitor()
        as_a_guest, _ = crawl(ann, "/")
        starts = [
            *(led_to(ann.rate(film_id)) for film_id in range(1, 6)),
            led_to(ann.send_form("/account/sign-up", name="Ann", password=PASSWORD)),
            led_to(ann.upload(TABLE)),
            led_to(ann.send_form("/export/lists/renew")),
            led_to(ann.send_form("/admin/sign-in", password=ADMIN_PASSWORD)),
            *link_library(ann, jellyfin),
            led_to(ann.send_form("/account/tokens", name="A script")),
            night := led_to(ann.send_form("/nights", name="Ann")),
        ]
        mentioned, statuses = crawl(
            ann, *starts, "/films/7", "/search?q=reel", "/healthz", "/admin", "/none"
        )
        invited, _ = crawl(proxy.visitor(), night)

        ours = {each for each in mentioned if not each.startswith(jellyfin.url)}
        assert outside(as_a_guest | ours | invited) == set()
        assert {path for path, status in statuses.items() if status >= 400} == {"/none"}
        reached = " ".join(statuses)
        expected = ("/tmdb.json", "/star.svg", "/server.js", "/plotly.js", "/admin/visitors/")
        expected += ("/weekly.atom", "/icon-512.png", "/poster", "/play/jellyfin")
        assert [each for each in expected if each not in reached] == []

        (described,) = ann.get("/openapi.json").json()["servers"]
        assert described == {"url": PREFIX}
        assert ann.get("/api/v1/films?q=reel").ok
        assert proxy.visitor("").get("/picks").status_code == 418
        assert proxy.visitor("").get(PREFIX).headers["Location"] == f"{ann.url}/"

        ann.send_form("/admin/visitors/admission", admission="members-only")
        assert led_to(proxy.visitor().get("/picks")) == f"/sign-in?next={PREFIX}/picks"

        shutil.rmtree(town_home / sent_forms.FOLDER)
        (town_home / sent_forms.FOLDER).touch()
        outage = ann.rate()
        assert (outage.status_code, "A short interval" in outage.text) == (503, True)
        assert outside(NAMED.findall(outage.text)) == set()


def test_the_set_up_link_works_while_the_site_is_getting_ready(tmp_path):
    (home := tmp_path / "home").mkdir()
    lock = (home / "job.lock").open("w")
    fcntl.flock(lock, fcntl.LOCK_EX)  # so that it never gets ready
    with (
        lock,
        serving(home, workers=1, wait=False, proxies="1") as server,
        nginx(location(server)) as proxy,
    ):
        wait_for(lambda: server.get("/healthz")[0])
        owner = proxy.visitor()
        mentioned, statuses = crawl(owner, "/")
        assert (statuses["/"], outside(mentioned)) == (503, set())

        link = re.search(r"/admin/setup\?token=[\w-]+", server.log.read_text())[0]
        form = led_to(owner.get(link))
        fields = {"csrf_token": csrf_token_in(owner.get(form).text), "password": ADMIN_PASSWORD}
        assert owner.get(led_to(owner.post(form, data=fields))).status_code == 200


def who(visitor):
    return re.search("Hello, <em><bdi>(.*)</bdi>|You’re a", visitor.get("/account").text)[1]


def test_two_sites_with_one_key_share_a_host(camps_home, tmp_path):
    copy = shutil.copytree(camps_home, tmp_path / "copy")
    with (
        serving(camps_home, workers=1, proxies="1") as one,
        serving(copy, workers=1, proxies="1") as other,
        nginx(location(one, "/tv"), location(other, "/tv/kids")) as proxy,
    ):
        here, there = proxy.visitor("/tv"), proxy.visitor("/tv/kids")
        there.cookies = here.cookies
        for browser, name in ((here, "Ann"), (there, "Bo")):
            browser.send_form("/account/sign-up", name=name, password=PASSWORD)
        assert (who(here), who(there)) == ("Ann", "Bo")


@pytest.mark.parametrize("wsgi", [False, True], ids=["serve", "gunicorn"])
def test_only_the_name_that_the_sign_in_service_gives_counts(camps_home, wsgi):
    with (
        serving(camps_home, wsgi=wsgi, workers=1, **SETTINGS, **SIGN_IN_SETTINGS) as server,
        authelia_stand_in() as portal,
        nginx(location(server, portal=portal)) as proxy,
    ):
        zoe = proxy.visitor()
        zoe.headers.update({"Remote-User": "claimed", "Remote_User": "claimed"})
        assert zoe.get("/").headers["Location"].startswith(portal)
        zoe.cookies[PORTAL_COOKIE] = quote("Zoë")
        assert who(zoe) == "Zoë"
        over_nginxs_default = {"file": ("a.csv", TABLE), "padding": ("b", bytes(2_000_000))}
        assert zoe.send_form("/import", files=over_nginxs_default).status_code == 303
        zoe.send_form("/export/lists/renew")
        feed = re.search(f'value="{zoe.url}(/lists/[^"]+)"', zoe.get("/export").text)[1]

        program = proxy.visitor()
        for path in ("/healthz", feed, "/static/manifest.webmanifest"):
            assert program.get(path).status_code == 200
        made = zoe.get(led_to(zoe.send_form("/account/tokens", name="A script"))).text
        assert f"curl {zoe.url}/api/v1/me/picks" in made
        program.headers["Authorization"] = re.search(r"Bearer [\w-]+", made)[0]
        assert program.get("/api/v1/me/ratings").status_code == 200
        assert zoe.get("/api/v1/me/ratings").status_code == 401
        # An open path's error page would greet a member whose name had got through.
        unknown = program.get("/lists/", headers={"Remote-User": "Zoë".encode()})
        assert (unknown.status_code, "Zoë" in unknown.text) == (404, False)

        def directly(*headers, source="127.0.0.1"):
            address = server.url.removeprefix("http://")
            with closing(HTTPConnection(address, source_address=(source, 0))) as connection:
                connection.putrequest("GET", "/account")
                for header in headers:
                    connection.putheader(header, "Zoë".encode())
                connection.putheader("X-Forwarded-For", "127.0.0.1")
                connection.endheaders()
                response = connection.getresponse()
                return response.status, "Zoë" in response.read().decode()

        assert directly("Remote-User") == (200, True)
        assert directly("Remote-User", source="127.0.0.2") == (200, False)
        assert directly("Remote_User") == (200, False)
        assert directly("Remote-User", "remote-user") == (400, False)
