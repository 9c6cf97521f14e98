"""Using accounts through Flask's test client."""

import re

from tests.support.forms import csrf_token_in
from tests.support.pages import films_on

PASSWORD = "popcorn at nine"


def send(client, path, **fields):
    """Takes its token from the sign-in page, which is open even on a closed site."""
    return client.post(path, data={"csrf_token": token_of(client), **fields})


def token_of(client):
    return csrf_token_in(client.get("/sign-in").text)


def sign_up(client, name):
    assert send(client, "/account/sign-up", name=name, password=PASSWORD).status_code == 303
    return client


def sign_in(client, name, password=PASSWORD, **fields):
    assert send(client, "/sign-in", name=name, password=password, **fields).status_code == 303
    return client


def is_member(client):
    return "Change your password" in client.get("/account").text


def rated(client):
    return set(films_on(client.get("/ratings"), "row"))


def api_token_in(page):
    found = re.search(r"ratefive_[0-9a-f]{40}", page)
    return found and found[0]


def make_api_token(client, name="A script"):
    assert send(client, "/account/tokens", name=name).status_code == 303
    return api_token_in(client.get("/account/tokens").text)


def script_with(app, token):
    """A client that has the token, and no cookie."""
    script = app.test_client(use_cookies=False)
    script.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    return script


def cookie_of(client):
    return client.get_cookie(client.application.config["SESSION_COOKIE_NAME"])


def copy_cookie(client, other):
    cookie = cookie_of(client)
    other.set_cookie(cookie.key, cookie.value)
    return other


def with_copied_cookie(client):
    return copy_cookie(client, client.application.test_client())
