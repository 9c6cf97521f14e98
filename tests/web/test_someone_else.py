import pytest

from ratefive.web.members import cookie
from tests.support.accounts import (
    is_member,
    rated,
    send,
    sign_in,
    sign_up,
    token_of,
    with_copied_cookie,
)
from tests.support.forms import sign_in_as_admin
from tests.support.pages import film, rate, words_of

pytestmark = pytest.mark.usefixtures("quick_hashes")


def switch_back(client, label):
    return send(client, "/someone-else", guest=f"0 {label}")


def test_guests_take_turns_and_nobody_is_erased(client):
    rate(client, {1: 5})
    send(client, "/someone-else", label="Mum")
    assert rated(client) == set()
    rate(client, {2: 4})
    assert "Mum Guest with 1 rating" in words_of(client.get("/someone-else"))
    switch_back(client, "Mum")
    assert rated(client) == {film(client, 1)}
    switch_back(client, "Guest 1")
    assert rated(client) == {film(client, 2)}
    assert "Mum" in client.get("/someone-else").text


def test_a_guest_is_kept_only_in_their_own_browser(client, camps_app):
    rate(client, {1: 5})
    send(client, "/someone-else", label="Mum")
    assert switch_back(camps_app.test_client(), "Mum").status_code == 404


def test_a_member_needs_their_password_to_come_back(client):
    rate(client, {1: 5})
    copy = with_copied_cookie(sign_up(client, "Ann"))
    send(client, "/someone-else")
    rate(client, {2: 4})
    assert "Ann Needs their password" in words_of(client.get("/someone-else"))
    assert send(client, "/someone-else", member="Ann", label="Kid").location == "/sign-in?name=Ann"
    assert (is_member(client), is_member(copy)) == (False, False)
    assert rated(sign_in(client, "Ann")) == {film(client, 1)}
    switch_back(client, "Kid")
    assert (is_member(client), rated(client)) == (False, {film(client, 2)})


def test_signing_in_can_leave_the_guests_ratings_to_the_guest(client, camps_app):
    sign_up(camps_app.test_client(), "Ann")
    rate(client, {2: 4})
    assert rated(sign_in(client, "Ann", guest="someone-else")) == set()
    switch_back(client, "Guest 1")
    assert rated(client) == {film(client, 2)}


def test_a_tab_opened_as_one_person_cannot_act_for_the_next(client):
    rate(client, {1: 5})
    tab = token_of(client)
    assert client.get("/picks", headers={"X-Page-Token": tab}).status_code == 200
    send(client, "/someone-else")
    assert token_of(client) != tab
    response = client.post(f"/films/{film(client, 2)}/rate", data={"csrf_token": tab, "stars": 1})
    assert (response.status_code, "Reload the page" in response.text) == (400, True)
    assert client.get("/picks", headers={"X-Page-Token": tab}).status_code == 400
    assert rated(client) == set()


def test_handing_over_shuts_the_admins_pages(client):
    send(sign_in_as_admin(client), "/someone-else")
    assert client.get("/admin/visitors").location == "/admin/sign-in"


def test_a_full_browser_refuses_a_newcomer_rather_than_drop_a_guest(client, monkeypatch):
    monkeypatch.setattr(cookie, "MOST_ASIDE", 1)
    rate(client, {1: 5})
    send(client, "/someone-else")
    rate(client, {2: 5})
    assert send(client, "/someone-else").status_code == 422
    assert rated(client) == {film(client, 2)}
    switch_back(client, "Guest 1")
    assert rated(client) == {film(client, 1)}
