"""The two Connections pages, with stand-ins for the services."""

import html
import logging
import re
import time
from datetime import UTC, datetime, timedelta
from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile, is_zipfile

import pytest

from ratefive.services.connections import linking, servers, status, syncing
from ratefive.services.site import stored_values
from ratefive.settings import Settings
from ratefive.store import connections
from ratefive.store.site_values import Name
from ratefive.web import create_app
from ratefive.web.members.connections import ago
from tests.support.accounts import PASSWORD, cookie_of, rated, send, sign_up, with_copied_cookie
from tests.support.crawling import Page
from tests.support.data_sets import quietly
from tests.support.forms import sign_in_as_admin
from tests.support.jellyfin import Jellyfin
from tests.support.letterboxd import Watch
from tests.support.linking import ADMINS, MEMBERS, act, code_on, link, poll, save_server
from tests.support.pages import film, films_on, follow, rate, words_of
from tests.support.processes import ADMIN_PASSWORD
from tests.support.stand_ins import SIGN_IN_PAGE, Movie

pytestmark = [pytest.mark.usefixtures("quick_hashes"), pytest.mark.slow]

HOME_MOVIE = Movie(77, "Heron Summer")  # which only the server has


@pytest.fixture
def app(camps_home, database_for, plex, letterboxd):
    outside = plex.settings | letterboxd.settings
    url = database_for(camps_home)
    app = create_app(Settings(camps_home, url, admin_password=ADMIN_PASSWORD, **outside))
    yield app
    app.extensions["site"].database.close()


@pytest.fixture
def site(app):
    return app.extensions["site"]


@pytest.fixture
def admin(app):
    return sign_in_as_admin(app.test_client())


@pytest.fixture
def ann(app):
    return sign_up(app.test_client(), "Ann")


@pytest.fixture
def linked(site, admin, ann, jellyfin):
    """Ann's account on the server. She has watched film 1."""
    jellyfin.films += [Movie(1), Movie(2), HOME_MOVIE]
    user = jellyfin.add_user("annie", watched={1})
    save_server(admin, jellyfin)
    link(ann, jellyfin, user)
    syncing.sync_all(site, quietly)
    return user


def links(site):
    with site.database.reading() as connection:
        return connections.all_links(connection)


def seen(client):
    return set(films_on(client.get("/ratings?list=seen"), "row"))


def finds_home_movie(client):
    return HOME_MOVIE.title in client.get("/search?q=heron").text


def revision(site):
    return stored_values(site).get(Name.LIBRARY_REVISION, 0)


def test_the_admin_tests_an_address_and_then_saves_it(site, admin, media_server):
    pasted = media_server.url.removeprefix("http://") + "/web/index.html#!/home"
    tested = save_server(admin, media_server, address=pasted, test="yes")
    assert f"answered at {media_server.url}. It isn’t saved yet." in words_of(tested)
    assert pasted in tested.text
    assert servers.named(site) == {}

    save_server(admin, media_server, address=pasted, browser_address="films.example.org/")
    saved = servers.named(site)[media_server.service]
    assert (saved.address, saved.browser_address) == (media_server.url, "https://films.example.org")
    assert revision(site)


def test_a_wrong_address_is_explained_and_the_saved_one_stays(site, admin, jellyfin, plex):
    def refusal(address):
        response = save_server(admin, jellyfin, address=address)
        assert response.status_code == 422
        assert f'value="{address}"' in response.text
        return words_of(response)

    save_server(admin, jellyfin)
    assert "isn't one that Jellyfin would give" in refusal(plex.url)
    assert "isn’t a web address" in refusal("ftp://attic")
    jellyfin.interfere = lambda _request: SIGN_IN_PAGE
    assert "a sign-in page may be in the way" in refusal(jellyfin.url)
    jellyfin.is_down = True
    assert f"Tried {jellyfin.url}. Jellyfin can't be reached." in refusal(jellyfin.url)
    assert servers.named(site) == {"jellyfin": jellyfin.server}


def test_plexs_own_site_is_not_a_server(admin, plex, monkeypatch):
    monkeypatch.delattr(servers.media_servers, "client")  # whatever happens, it isn't asked
    response = save_server(admin, plex, address="https://app.plex.tv/desktop/#!/")
    assert "Plex’s own site" in words_of(response)


def test_the_same_server_at_a_new_address_keeps_its_links(site, admin, jellyfin, linked):
    (before,) = links(site)
    with Jellyfin().running() as moved:
        assert save_server(admin, moved).status_code == 303
    assert links(site) == [before]
    assert status.of(site, before.id).is_busy


@pytest.mark.quick
def test_another_server_gets_no_old_token_and_members_keep_their_entries(site, admin, ann, linked):
    token = links(site)[0].account.token.encode()
    assert any(token in path.read_bytes() for path in site.settings.home.glob("ratefive.db*"))
    with Jellyfin(server_id="0ther").running() as other:
        asking = save_server(admin, other)
        assert "switching ends 1 link" in words_of(asking)
        assert len(links(site)) == 1

        save_server(admin, other, switch="0ther")
        syncing.sync_all(site, quietly)
    assert {request.path for request in other.requests} == {"/System/Info/Public"}
    assert not any("Token" in request.headers["Authorization"] for request in other.requests)
    assert links(site) == []
    assert seen(ann) == {film(ann, 1)}
    assert not any(token in path.read_bytes() for path in site.settings.home.glob("ratefive.db*"))


@pytest.mark.parametrize("ending", ["unlink", "remove server", "delete account"])
def test_a_shared_library_ends_with_its_link(app, site, admin, ann, jellyfin, linked, ending):
    guest, (shared,) = app.test_client(), links(site)
    assert finds_home_movie(ann)
    assert not finds_home_movie(guest)
    send(admin, f"{ADMINS}/guests", link=shared.id)
    assert finds_home_movie(guest)
    assert "The admin lets guests see" in words_of(ann.get(MEMBERS))

    before = revision(site)
    match ending:
        case "unlink":
            act(ann, jellyfin, "unlink")
        case "remove server":
            send(admin, f"{ADMINS}/servers/jellyfin/remove")
        case "delete account":
            send(ann, "/account/delete", password=PASSWORD)
    assert not finds_home_movie(guest)
    assert revision(site) > before
    assert (links(site), servers.choices(site).guests_library) == ([], None)
    syncing.delete_orphaned_statuses(site)
    assert status.noted_links(site) == set()
    token = shared.account.token.encode()
    assert not any(token in path.read_bytes() for path in site.settings.home.glob("ratefive.db*"))

    send(admin, f"{ADMINS}/guests", link=shared.id)  # from a page that was left open
    assert servers.choices(site).guests_library is None


def test_seerr_is_named_and_removed(site, admin):
    send(admin, f"{ADMINS}/seerr", address="seerr.lan:5055/")
    assert send(admin, f"{ADMINS}/seerr", address="javascript:go()").status_code == 422
    assert servers.choices(site).seerr_address == "http://seerr.lan:5055"
    send(admin, f"{ADMINS}/seerr", address=" ")
    assert servers.choices(site).seerr_address is None


def test_a_guest_is_told_to_make_an_account(app, admin, jellyfin):
    guest = app.test_client()
    assert "nothing to link yet" in words_of(guest.get(MEMBERS))
    save_server(admin, jellyfin)
    assert "Make an account" in words_of(guest.get(MEMBERS))
    assert send(guest, f"{MEMBERS}/jellyfin/begin").status_code == 403
    assert jellyfin.codes == {}


@pytest.mark.quick
def test_a_member_links_and_no_secret_shows(app, site, admin, ann, media_server, caplog):
    caplog.set_level(logging.INFO)
    media_server.films += [Movie(1), Movie(2), Movie(3, imdb_id=None, tmdb_id=None)]
    save_server(admin, media_server)
    shown = []

    def look():
        asked = len(media_server.requests)
        for client, page in ((ann, MEMBERS), (admin, ADMINS)):
            with client.session_transaction() as session:
                shown.extend([str(dict(session)), cookie_of(client).value])
            shown.append(client.get(page).text)
        assert len(media_server.requests) == asked

    code = code_on(act(ann, media_server, "begin"))
    secret = links(site)[0].handshake.secret
    assert poll(ann, media_server, code) == {"trouble": None}
    assert "hasn’t seen the code yet" in words_of(act(ann, media_server, "check", code=code))
    assert "Waiting for them to enter the code" in words_of(admin.get(ADMINS))
    look()
    media_server.approve(code, media_server.add_user("<i>annie", watched={1}))
    assert poll(ann, media_server, code) == {"location": MEMBERS}
    look()
    syncing.sync_all(site, quietly)
    words = words_of(ann.get(MEMBERS))
    assert "Linked as <i>annie" in words
    assert "2 films in your library: 1 seen. 1 that" in words
    assert "as <i>annie Up to date." in words_of(admin.get(ADMINS))
    assert "annie" not in sign_up(app.test_client(), "Bo").get(MEMBERS).text

    downloads = set(re.findall(r'href="(/export/[^"]+)"', ann.get("/export").text))
    assert downloads
    for address in downloads:
        data = ann.get(html.unescape(address)).data
        if is_zipfile(BytesIO(data)):
            data = b"".join(map((archive := ZipFile(BytesIO(data))).read, archive.namelist()))
        shown.append(data.decode())
    token = links(site)[0].account.token
    media_server.is_down = True
    syncing.sync_all(site, quietly)
    look()
    assert [text for text in (*shown, caplog.text) if token in text or secret in text] == []


def test_an_expired_or_cancelled_code_leaves_nothing(site, admin, ann, media_server):
    save_server(admin, media_server)
    old = code_on(act(ann, media_server, "begin"))
    media_server.expire_codes()
    assert poll(ann, media_server, old) == {"location": MEMBERS}
    assert "The code has expired" in words_of(ann.get(MEMBERS))
    assert links(site) == []

    code = code_on(act(ann, media_server, "begin"))
    assert code_on(act(ann, media_server, "cancel", code=old)) == code
    assert code_on(act(ann, media_server, "cancel", code=code)) is None
    media_server.approve(code, media_server.add_user("annie"))
    act(ann, media_server, "check", code=code)
    assert links(site) == []


def test_a_code_outlasts_an_outage(site, admin, ann, jellyfin):
    save_server(admin, jellyfin)
    code = code_on(act(ann, jellyfin, "begin"))
    jellyfin.approve(code, jellyfin.add_user("annie"))
    jellyfin.is_down = True
    assert poll(ann, jellyfin, code) == {"trouble": "Jellyfin can't be reached."}
    jellyfin.is_down = False
    assert "Jellyfin is linked" in words_of(act(ann, jellyfin, "check", code=code))


def test_an_approval_is_dropped_if_the_server_goes_meanwhile(site, admin, ann, jellyfin):
    save_server(admin, jellyfin)
    code = code_on(act(ann, jellyfin, "begin"))
    jellyfin.approve(code, jellyfin.add_user("annie"))
    jellyfin.interfere = lambda _request: servers.remove(site, jellyfin.service)
    assert "is linked" not in words_of(act(ann, jellyfin, "check", code=code))
    assert links(site) == []


def test_what_stops_a_link_is_said_plainly(site, admin, ann, jellyfin, plex):
    save_server(admin, jellyfin)
    save_server(admin, plex)
    jellyfin.has_quick_connect = False
    assert "Quick Connect is off" in words_of(act(ann, jellyfin, "begin"))
    jellyfin.server_id = "0ther"
    assert "Another server has taken Jellyfin’s address" in words_of(act(ann, jellyfin, "begin"))
    plex.strangers.add("annie")
    assert "can't use this server" in words_of(link(ann, plex, plex.add_user("annie")))
    assert links(site) == []


def test_a_double_tap_gets_one_code(admin, ann, jellyfin):
    save_server(admin, jellyfin)
    form, copy = Page(ann, MEMBERS).form("/begin"), with_copied_cookie(ann)
    assert [form.send(browser).status_code for browser in (ann, copy)] == [303, 303]
    assert len(jellyfin.codes) == 1


def test_a_member_can_ask_a_service_only_so_often(admin, ann, jellyfin, monkeypatch):
    monkeypatch.setattr(linking, "STARTS", 1)
    monkeypatch.setattr(linking, "CHECKS", 1)
    save_server(admin, jellyfin)
    code = code_on(act(ann, jellyfin, "begin"))
    poll(ann, jellyfin, code)
    jellyfin.requests.clear()
    assert "too many tries" in words_of(act(ann, jellyfin, "begin"))
    assert "too many tries" in poll(ann, jellyfin, code)["trouble"]
    assert jellyfin.requests == []


def test_a_revoked_link_is_made_again(site, ann, jellyfin, linked):
    (before,) = links(site)
    jellyfin.revoke(linked)
    act(ann, jellyfin, "sync")
    syncing.sync_all(site, quietly, only_due=True)
    assert "Link again" in words_of(ann.get(MEMBERS))
    assert "Nothing is arriving from Jellyfin" in words_of(ann.get("/picks"))
    code = code_on(act(ann, jellyfin, "begin"))
    assert "Linked as annie" in words_of(act(ann, jellyfin, "cancel", code=code))

    link(ann, jellyfin, linked)
    syncing.sync_all(site, quietly, only_due=True)
    assert "Up to date" in words_of(ann.get(MEMBERS))
    assert "Nothing is arriving" not in ann.get("/picks").text
    assert [(each.id, each.import_id) for each in links(site)] == [(before.id, before.import_id)]


def test_a_day_of_failures_is_told_to_its_member(app, site, ann, jellyfin, linked, monkeypatch):
    def is_told_after(hours):
        monkeypatch.setattr(status, "time", SimpleNamespace(time=lambda: start + hours * 3600))
        syncing.sync_all(site, quietly)
        assert "Nothing is arriving" not in bob.get("/picks").text
        return "Nothing is arriving from Jellyfin" in ann.get("/picks").text

    start, bob = time.time(), sign_up(app.test_client(), "Bob")
    jellyfin.is_down = True
    assert [is_told_after(hours) for hours in (0, 23, 25)] == [False, False, True]
    words = words_of(follow(ann, ann.get("/picks"), "See why"))
    assert "Nothing is lost, and it will be tried again." in words
    assert "Last tried" in words
    jellyfin.is_down = False
    assert not is_told_after(26)
    jellyfin.is_down = True
    assert not is_told_after(27)


def test_a_link_leads_to_its_report(ann, linked):
    assert "Jellyfin: annie" in words_of(follow(ann, ann.get(MEMBERS), "See what came in"))


def test_linking_comes_first_on_the_account_page_once_it_is_offered(admin, ann, jellyfin):
    def is_first():
        return "Link Jellyfin" in ann.get("/account").text.partition("Sign out")[0]

    assert not is_first()
    save_server(admin, jellyfin)
    assert is_first()


def test_another_account_takes_over_and_is_not_shared(app, site, admin, ann, jellyfin, linked):
    send(admin, f"{ADMINS}/guests", link=links(site)[0].id)
    page = link(ann, jellyfin, jellyfin.add_user("dad", watched={2}))
    assert "Another Jellyfin account approved the code" in words_of(page)
    syncing.sync_all(site, quietly, only_due=True)
    assert seen(ann) == {film(ann, 1), film(ann, 2)}
    assert not finds_home_movie(app.test_client())


@pytest.mark.parametrize(("choice", "kept"), [("keep", [1]), ("remove", [])])
def test_unlinking_keeps_or_takes_away_its_rows(ann, jellyfin, linked, choice, kept):
    rate(ann, {2: 4})
    act(ann, jellyfin, "unlink", entries=choice)
    assert seen(ann) == {film(ann, number) for number in kept}
    assert rated(ann) == {film(ann, 2)}
    assert "nothing was changed" in words_of(act(ann, jellyfin, "unlink", entries="remove"))


def test_letterboxd_is_asked_only_while_the_admin_allows_it(site, admin, ann, letterboxd):
    letterboxd.diaries["annie"] = [Watch(4, stars=4.5)]
    assert send(ann, f"{MEMBERS}/letterboxd", name="annie").status_code == 403
    assert letterboxd.requests == []

    send(admin, f"{ADMINS}/letterboxd", feeds="on")
    mistyped = send(ann, f"{MEMBERS}/letterboxd", name="anine")
    assert "no member called anine" in words_of(mistyped)
    assert links(site) == []
    send(ann, f"{MEMBERS}/letterboxd", name="https://letterboxd.com/Annie/films/")
    syncing.sync_all(site, quietly, only_due=True)
    assert rated(ann) == {film(ann, 4)}

    send(admin, f"{ADMINS}/letterboxd", feeds="off")
    letterboxd.requests.clear()
    assert send(ann, f"{MEMBERS}/letterboxd/sync").status_code == 403
    syncing.sync_all(site, quietly)
    assert letterboxd.requests == []
    assert "turned Letterboxd off, so nothing new arrives. Unlink" in words_of(ann.get(MEMBERS))


@pytest.mark.parametrize(
    ("minutes", "words"), [(-90, "just now"), (61, "1 hour ago"), (3000, "2 days ago")]
)
def test_how_long_ago(minutes, words):
    assert ago(datetime.now(UTC) - timedelta(minutes=minutes)) == words
