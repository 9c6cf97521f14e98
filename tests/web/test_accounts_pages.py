import pytest

from tests.support.accounts import (
    PASSWORD,
    is_member,
    rated,
    send,
    sign_in,
    sign_up,
    token_of,
    with_copied_cookie,
)
from tests.support.pages import film, rate, words_of

pytestmark = pytest.mark.usefixtures("quick_hashes")


@pytest.fixture
def ann(client):
    rate(client, {1: 5})
    return sign_up(client, "Ann")


@pytest.fixture
def other(camps_app):
    return camps_app.test_client()


def test_signing_up_keeps_everything_and_an_older_cookie_gets_none_of_it(client):
    rate(client, {1: 5})
    older = with_copied_cookie(client)
    sign_up(client, "<b>Ann")
    assert "Hello, <b>Ann" in words_of(client.get("/account"))
    rate(older, {2: 1})
    assert (is_member(older), rated(older)) == (False, {film(client, 2)})
    assert rated(client) == {film(client, 1)}


def test_a_refused_sign_up_names_the_cause_and_loses_nothing(ann, other):
    rate(other, {2: 3})
    for name, password, cause in [
        ("ANN", PASSWORD, "is taken"),
        (" ", PASSWORD, "Give a name"),
        ("B" * 31, PASSWORD, "at most 30"),
        ("B\0b", PASSWORD, "control characters"),
        ("Bob", "short", "at least 8"),
    ]:
        response = send(other, "/account/sign-up", name=name, password=password)
        assert (response.status_code, cause in response.text) == (422, True)
    assert rated(other) == {film(ann, 2)}


def test_signing_in_merges_this_devices_ratings(ann, other):
    rate(other, {2: 3})
    older = with_copied_cookie(other)
    sign_in(other, "ann")
    assert rated(other) == rated(ann) == {film(ann, 1), film(ann, 2)}
    assert rated(older) == set()


def test_a_wrong_name_and_a_wrong_password_look_the_same(ann, other):
    answers = [send(other, "/sign-in", name=name, password="wrong") for name in ("Ann", "Bob")]
    assert len({(each.status_code, words_of(each)) for each in answers}) == 1
    assert not is_member(other)


def test_signing_in_leads_only_to_this_site(ann, other):
    refused = send(other, "/sign-in", name="Ann", password=PASSWORD, next="//example.org")
    assert refused.status_code == 422
    assert send(other, "/sign-in", name="Ann", password=PASSWORD, next="/x").location == "/x"


def test_signing_out_ends_that_session_alone_for_every_copy(ann, other):
    sign_in(other, "Ann")
    copy = with_copied_cookie(ann)
    send(ann, "/sign-out")
    assert (rated(ann), rated(copy), rated(other)) == (set(), set(), {film(ann, 1)})


def test_a_guest_cannot_sign_out_of_their_ratings(client):
    rate(client, {1: 5})
    send(client, "/sign-out")
    assert rated(client) == {film(client, 1)}


def test_a_new_password_ends_all_other_sessions(ann, other, camps_app):
    bob = sign_up(camps_app.test_client(), "Bob")
    sign_in(other, "Ann")
    copy, open_tab = with_copied_cookie(ann), token_of(other)
    wrong = send(ann, "/account/password", password="wrong", new_password="a new password")
    assert (wrong.status_code, is_member(other)) == (422, True)

    send(ann, "/account/password", password=PASSWORD, new_password="a new password")

    stale = other.post(f"/films/{film(ann, 2)}/rate", data={"csrf_token": open_tab, "stars": 1})
    assert stale.status_code == 400
    assert [is_member(each) for each in (ann, bob, other, copy)] == [True, True, False, False]
    assert send(other, "/sign-in", name="Ann", password=PASSWORD).status_code == 422
    assert rated(sign_in(other, "Ann", "a new password")) == {film(ann, 1)}


def test_deleting_needs_the_password_and_makes_every_device_a_fresh_guest(ann, other):
    sign_in(other, "Ann")
    assert "erases your 1 rating." in words_of(ann.get("/account/delete"))
    assert send(ann, "/account/delete", password="wrong").status_code == 422
    assert is_member(ann)
    send(ann, "/account/delete", password=PASSWORD)
    assert (is_member(other), rated(other), rated(ann)) == (False, set(), set())
    assert rated(sign_up(other, "Ann")) == set()


def test_a_guest_deletes_only_their_own_data(ann, other):
    rate(other, {1: 2})
    copy = with_copied_cookie(other)
    send(other, "/account/delete")
    assert (rated(copy), rated(ann)) == (set(), {film(ann, 1)})
