"""Making and revoking API tokens, and what one opens."""

import logging

import pytest
from flask.sessions import session_json_serializer

from ratefive.services.accounts import api_tokens, roster
from ratefive.services.accounts.admission import Admission, set_admission
from ratefive.web.middleware import repeats
from tests.support.accounts import (
    PASSWORD,
    api_token_in,
    is_member,
    make_api_token,
    script_with,
    send,
    sign_up,
    with_copied_cookie,
)
from tests.support.crawling import Page
from tests.support.pages import rate, words_of

pytestmark = pytest.mark.usefixtures("quick_hashes")

PAGE, RATINGS, SEARCH = "/account/tokens", "/api/v1/me/ratings", "/api/v1/films?q=cedar"


@pytest.fixture
def site(camps_app):
    return camps_app.extensions["site"]


@pytest.fixture
def ann(client):
    return sign_up(client, "Ann")


@pytest.fixture
def token(ann):
    return make_api_token(ann)


@pytest.fixture
def script(camps_app, token):
    return script_with(camps_app, token)


def revoke_forms(member):
    return [form for form in Page(member, PAGE).forms if form.action.endswith("/revoke")]


def test_a_token_is_shown_once(ann, script):
    page = ann.get(PAGE)
    assert "A script" in words_of(page)
    assert api_token_in(page.text) is None
    assert script.get(RATINGS).status_code == 200


def test_a_double_tap_makes_one_token_and_shows_it(camps_app, ann):
    form, shown = Page(ann, PAGE).form(PAGE), []
    for tap in (with_copied_cookie(ann), ann):  # the browser drops the first answer
        form.send(tap, name="Twice")
        shown.append(api_token_in(tap.get(PAGE).text))
    assert shown[0] == shown[1]
    assert len(revoke_forms(ann)) == 1
    assert script_with(camps_app, shown[1]).get(RATINGS).status_code == 200


def test_a_token_is_in_no_file_cookie_kept_answer_or_log(ann, camps_home, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    before_encryption, encrypt = [], repeats.Fernet.encrypt
    monkeypatch.setattr(
        repeats.Fernet,
        "encrypt",
        lambda cipher, data: before_encryption.append(data) or encrypt(cipher, data),
    )
    Page(ann, PAGE).form(PAGE).send(ann, name="Secret")
    with ann.session_transaction() as session:
        cookie = session_json_serializer.dumps(dict(session))
    token = api_token_in(ann.get(PAGE).text)
    assert script_with(ann.application, token).get(RATINGS).status_code == 200

    assert before_encryption
    files = [path.read_bytes() for path in camps_home.rglob("*") if path.is_file()]
    export = ann.get("/export/everything").data
    kept = b"".join([*files, *before_encryption, export, cookie.encode(), caplog.text.encode()])
    assert token.removeprefix(api_tokens.PREFIX).encode() not in kept


def test_the_next_person_at_the_device_is_not_shown_it(ann):
    send(ann, PAGE, name="Unread")
    send(ann, "/sign-out")
    assert ann.get(PAGE).location.startswith("/sign-in")
    assert api_token_in(sign_up(ann, "Bo").get(PAGE).text) is None


@pytest.mark.parametrize(
    ("name", "cause"),
    [(" ", "Give the token a name"), ("x" * 31, "at most 30"), ("a SCRIPT", "token named")],
)
def test_a_name_that_cannot_be_used_is_refused(ann, token, name, cause):
    response = send(ann, PAGE, name=name)
    assert (response.status_code, cause in words_of(response)) == (422, True)
    assert len(revoke_forms(ann)) == 1


def test_a_member_has_only_so_many(ann):
    tokens = {make_api_token(ann, f"<b>{number}") for number in range(api_tokens.MOST_TOKENS)}
    assert len(tokens) == api_tokens.MOST_TOKENS
    refusal = send(ann, PAGE, name="One more")
    assert "revoke one first" in refusal.text
    assert "<b>0" not in refusal.text
    revoke_forms(ann)[0].send(ann)
    assert make_api_token(ann, "One more")


def test_a_guest_makes_none(client):
    assert send(client, PAGE, name="Mine").status_code == 403


def test_only_its_owner_revokes_a_token_and_the_others_go_on(camps_app, ann, script):
    other = script_with(camps_app, make_api_token(ann, "Another"))
    oldest = revoke_forms(ann)[-1]
    send(sign_up(camps_app.test_client(), "Bo"), oldest.action)
    assert send(ann, f"{PAGE}/{2**70}/revoke").status_code == 303
    assert script.get(RATINGS).status_code == 200
    oldest.send(ann)
    assert (script.get(RATINGS).status_code, other.get(RATINGS).status_code) == (401, 200)


@pytest.mark.parametrize(
    "end",
    [
        lambda ann, _: send(
            ann, "/account/password", password=PASSWORD, new_password="another one"
        ),
        lambda ann, _: send(ann, "/account/delete", password=PASSWORD),
        lambda _, site: roster.reset_password(site, roster.find(site, 1)),
    ],
    ids=["a new password", "deleting the account", "the admin's reset"],
)
def test_a_token_ends_with(ann, site, script, end):
    end(ann, site)
    for address in (RATINGS, SEARCH):
        response = script.get(address)
        assert response.status_code == 401
        assert "invalid_token" in response.headers["WWW-Authenticate"]


def test_a_token_outlasts_signing_out(ann, script):
    send(ann, "/sign-out")
    assert script.get(RATINGS).status_code == 200


@pytest.mark.parametrize("admission", [Admission.OPEN, Admission.MEMBERS_ONLY])
def test_nothing_but_a_token_opens_a_members_calls(camps_app, ann, site, admission):
    set_admission(site, admission)
    calls = [
        (method, rule.rule)
        for rule in camps_app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule.startswith("/api/v1/me")
    ]
    assert len(calls) >= 4
    for caller in (ann, camps_app.test_client()):
        for header in ("", "Bearer", "Bearer wrong", "Bearer é=,", "Basic QW5uOnB3"):
            for method, path in calls:
                response = caller.open(path, method=method, headers={"Authorization": header})
                assert response.status_code == 401
                assert response.headers["WWW-Authenticate"].startswith('Bearer realm="Rate Five"')
                assert "token" in response.json["message"]


@pytest.mark.parametrize(
    "header", ["Basic QW5uOnB3", "Bearer eyJhbGciOi.e30.c2ln", "Negotiate", ""]
)
def test_a_header_meant_for_a_proxy_changes_nothing(client, header):
    assert client.get(SEARCH, headers={"Authorization": header}).json == client.get(SEARCH).json
    assert client.get(SEARCH).json["films"]


def test_a_token_opens_the_whole_api_of_a_members_only_site_and_no_page(camps_app, site, script):
    set_admission(site, Admission.MEMBERS_ONLY)
    for address in (RATINGS, SEARCH, "/openapi.json"):
        response = script.get(address)
        assert (response.status_code, "Set-Cookie" in response.headers) == (200, False)
    assert script.post("/api/v1/picks", json={"ratings": []}).status_code == 200
    assert camps_app.test_client().get(SEARCH).status_code == 403
    for address in ("/", "/ratings", "/account", PAGE, "/export/everything", "/admin/visitors"):
        assert "/sign-in" in script.get(address).location


def test_a_token_counts_over_another_members_cookie(camps_app, token):
    bo = sign_up(camps_app.test_client(), "Bo")
    rate(bo, {1: 5})
    assert bo.get(RATINGS, headers={"Authorization": f"bearer {token}"}).json["ratings"] == []
    assert is_member(bo)


def test_wrong_tokens_count_towards_the_limit_on_requests(camps_app):
    guesser = script_with(camps_app, "wrong")
    left = [int(guesser.get(RATINGS).headers["X-RateLimit-Remaining"]) for _ in range(2)]
    assert left == [1499, 1498]
