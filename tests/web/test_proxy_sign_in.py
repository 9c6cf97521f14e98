"""Sign-in by a proxy's header. tests/limits/test_behind_nginx.py sends it through a real one."""

import re

import pytest

from ratefive.domain.errors import BadInputError
from ratefive.services.accounts import roster
from ratefive.services.accounts.admission import Admission, set_admission
from ratefive.services.accounts.throttle import WRONG_PASSWORDS
from ratefive.settings import Settings
from ratefive.web import create_app
from tests.support.accounts import (
    PASSWORD,
    rated,
    send,
    sign_in,
    sign_up,
    token_of,
    with_copied_cookie,
)
from tests.support.crawling import Page
from tests.support.forms import sign_in_as_admin
from tests.support.pages import film, rate, words_of
from tests.support.processes import environment

pytestmark = pytest.mark.usefixtures("quick_hashes")

BOTH = {"sign_in_header": "Remote-User", "sign_in_from": "127.0.0.1, 2001:db8::/64"}


@pytest.fixture
def app(camps_app):
    given = camps_app.extensions["site"].settings
    same = {"database_url": given.database_url, "admin_password": given.admin_password}
    app = create_app(
        Settings.from_environment(environment(given.home, proxies="1", **same, **BOTH))
    )
    yield app
    app.extensions["site"].database.close()


@pytest.fixture
def site(app):
    return app.extensions["site"]


@pytest.fixture
def browser(app):
    return app.test_client()


@pytest.fixture
def ann(app):
    """The browser of a member with a password and one rating."""
    client = sign_up(app.test_client(), "Ann")
    rate(client, {1: 5})
    return client


def named(client, name):
    client.environ_base["HTTP_REMOTE_USER"] = name.encode().decode("latin-1")
    return client


def who(client):
    """The member's name, "guest", or the page to which they are sent first."""
    response = client.get("/account")
    if response.location:
        return response.location.partition("?")[0]
    assert response.status_code == 200
    return (
        found[1] if (found := re.search("Hello, <em><bdi>(.*)</bdi>", response.text)) else "guest"
    )


def join(client, name="Ann", password=PASSWORD):
    return send(client, "/welcome/join", name=name, password=password).status_code


@pytest.mark.parametrize(
    "wrong",
    [
        {"sign_in_header": ""},
        {"sign_in_from": ""},
        {"sign_in_header": "Remote_User"},
        {"sign_in_from": "the proxy"},
        {"sign_in_from": "127.0.0.1, 0.0.0.0/0"},
    ],
)
def test_half_a_configuration_or_an_unsafe_one_is_refused(wrong):
    with pytest.raises(BadInputError, match="RATEFIVE_SIGN_IN_"):
        Settings.from_environment(environment("home", **BOTH | wrong))


def test_it_is_off_by_default(client):
    assert who(named(client, "bo")) == "guest"


def test_only_the_sockets_own_peer_is_trusted(app):
    def coming_from(peer, claimed):
        client = named(app.test_client(), "bo")
        client.environ_base |= {"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": claimed}
        return who(client)

    for peer in ("127.0.0.1", "::ffff:127.0.0.1", "2001:db8::7"):
        assert coming_from(peer, "192.0.2.1") == "bo"
    for peer in ("192.0.2.1", "2001:db8:1::7", ""):
        assert coming_from(peer, "127.0.0.1") == "guest"


def test_a_new_name_is_one_member_on_every_device_and_never_the_admin(app, site, browser):
    rate(named(browser, "Zoë 李"), {1: 5})
    phone = named(app.test_client(), "Zoë 李")
    assert (who(phone), rated(phone)) == ("Zoë 李", {film(phone, 1)})
    assert roster.page(site, "", 1).total == 1
    assert who(named(phone, "admin")) == "admin"
    assert phone.get("/admin/").location == "/admin/sign-in"


def test_a_repeated_or_unreadable_header_is_refused_and_an_empty_one_is_none(browser):
    for sent in ("bo,cy", ",bo", "bo,bo", "\xff", "b\to", "b" * 255):
        assert who(named(browser, "bo")) == "bo"
        browser.environ_base["HTTP_REMOTE_USER"] = sent
        refusal = browser.get("/account")
        assert (refusal.status_code, "Account: bo" in words_of(refusal)) == (400, False)
    assert who(named(browser, "")) == "guest"


@pytest.mark.parametrize("name", ["Ann", "\N{FULLWIDTH LATIN CAPITAL LETTER A}N\u200bN"])
def test_a_members_name_needs_their_password_once(app, ann, browser, name):
    assert named(browser, name).get("/ratings").location == "/welcome?next=/ratings"
    assert send(browser, "/welcome").status_code == 422
    assert (join(browser, password="a guess"), who(browser)) == (422, "/welcome")
    assert (join(browser), who(browser)) == (303, "Ann")
    assert rated(named(app.test_client(), name)) == rated(ann) != set()
    assert who(with_copied_cookie(browser)) == "guest"


def test_guesses_count_with_those_on_the_sign_in_page(ann, browser):
    for _ in range(WRONG_PASSWORDS - 1):
        send(browser, "/sign-in", name="ann", password="a guess")
    assert [join(named(browser, "ann"), password=each) for each in ("", PASSWORD)] == [422, 429]


@pytest.mark.parametrize("name", ["ann", "someone.with.a.long.name@example.org"])
def test_they_may_choose_another_name(ann, browser, name):
    assert who(named(browser, name)) == "/welcome"
    send(browser, "/welcome", name="Annie")
    assert (who(browser), rated(browser), who(ann)) == ("Annie", set(), "Ann")


def test_names_that_differ_at_the_proxy_are_different_people(app, browser):
    assert who(named(browser, "bo")) == "bo"
    for alike in ("Bo", "bo\N{NO-BREAK SPACE}"):
        other = named(app.test_client(), alike)
        assert (join(other, "bo", ""), who(other)) == (422, "/welcome")


def test_being_signed_in_already_does_not_stand_in_for_the_password(ann):
    assert who(named(ann, "a.smith")) == "/welcome"
    assert Page(ann, "/welcome").form("/join").fields["name"] == "Ann"
    assert (join(ann), who(ann)) == (303, "Ann")


def test_an_account_made_by_mistake_moves_into_the_real_one(site, ann, browser):
    rate(named(browser, "a.smith"), {2: 4})
    assert (join(browser), who(browser)) == (303, "Ann")
    assert rated(browser) == rated(ann) == {film(ann, 1), film(ann, 2)}
    assert roster.page(site, "", 1).total == 1

    sign_up(browser.application.test_client(), "Bo")
    assert (join(browser, "Bo"), who(browser)) == (422, "Ann")


@pytest.mark.parametrize("is_known", [False, True])
@pytest.mark.parametrize("answer", ["me", "someone-else"])
def test_a_guests_ratings_are_taken_only_when_they_say_so(app, browser, is_known, answer):
    if is_known:
        who(named(app.test_client(), "bo"))
    rate(browser, {1: 5})
    assert who(named(browser, "bo")) == "/welcome"
    Page(browser, "/welcome").form("/welcome").send(browser, guest=answer)
    assert (who(browser), bool(rated(browser))) == ("bo", answer == "me")
    assert ("Guest with 1 rating" in words_of(browser.get("/someone-else"))) == (answer != "me")


@pytest.mark.parametrize(
    ("admission", "otherwise"),
    [(Admission.NO_SIGN_UP, "guest"), (Admission.MEMBERS_ONLY, "/sign-in")],
)
def test_while_sign_up_is_closed_the_admin_adds_them(site, browser, admission, otherwise):
    set_admission(site, admission)
    assert who(named(browser, "bo")) == "/welcome"
    assert send(browser, "/welcome", name="bo").status_code == 403
    send(browser, "/welcome/guest")
    assert who(browser) == otherwise
    _, password = roster.add_member(site, "Bo")
    assert (join(browser, "Bo", password), who(browser)) == (303, "Bo")


@pytest.mark.parametrize(("name", "then"), [("cy", "cy"), ("", "guest")])
def test_when_the_name_changes_nothing_of_the_last_person_stays(browser, name, then):
    sign_in_as_admin(named(browser, "bo"))
    open_tab = Page(browser, "/").form("/rate")
    assert open_tab.send(browser).status_code == 303
    assert open_tab.send(named(browser, name)).status_code == 400
    assert (who(browser), rated(browser)) == (then, set())
    assert browser.get("/admin/").location == "/admin/sign-in"


def test_a_session_begun_behind_a_name_ends_with_it(ann, browser):
    assert who(sign_in(named(browser, "bo"), "Ann")) == "Ann"
    assert who(named(browser, "")) == "guest"


def test_an_open_path_without_the_header_disturbs_nothing(browser):
    token = token_of(named(browser, "bo"))
    for path in ("/healthz", "/static/css/theme.css", "/lists/none/picks/tmdb.json"):
        named(browser, "").get(path).close()
    assert named(browser, "bo").post("/sign-out", data={"csrf_token": token}).status_code == 303


@pytest.mark.parametrize("path", ["/sign-out", "/someone-else"])
def test_after_signing_out_they_stay_out_until_they_ask(browser, path):
    who(named(browser, "bo"))
    send(browser, path)
    assert who(browser) == "guest"
    assert "/welcome" in Page(browser, "/sign-in").links
    send(browser, "/welcome")
    assert who(browser) == "bo"


def test_a_mistyped_address_that_the_proxy_leaves_open_undoes_no_sign_out(browser):
    who(named(browser, "bo"))
    send(browser, "/sign-out")
    assert named(browser, "").get("/lists/mistyped").status_code == 404
    assert who(named(browser, "bo")) == "guest"


def test_a_member_with_no_password_has_none_that_works_and_can_leave(app, site, browser):
    rate(named(browser, "bo"), {1: 5})
    assert send(app.test_client(), "/sign-in", name="bo", password="").status_code == 422
    assert send(browser, "/account/password", password="", new_password=PASSWORD).status_code == 422
    assert "password" not in Page(browser, "/account/delete").form("/delete").fields
    send(browser, "/account/delete")
    assert (who(browser), roster.page(site, "", 1).total) == ("guest", 0)


def test_a_new_password_shuts_out_whoever_joined_with_the_old(site, ann, browser):
    join(named(browser, "ann"))
    assert send(browser, "/account/delete").status_code == 422
    send(ann, "/account/password", password=PASSWORD, new_password=PASSWORD * 2)
    assert who(browser) == "/welcome"

    join(browser, password=PASSWORD * 2)
    send(browser, "/account/password", password=PASSWORD * 2, new_password=PASSWORD)
    assert who(named(browser.application.test_client(), "ann")) == "Ann"

    roster.reset_password(site, roster.page(site, "", 1).rows[0])
    assert who(browser) == "/welcome"
