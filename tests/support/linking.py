"""Using the two Connections pages through Flask's test client."""

import re

from tests.support.accounts import send, token_of

ADMINS = "/admin/connections"
MEMBERS = "/account/connections"


def save_server(admin, stand_in, **fields):
    return send(admin, f"{ADMINS}/servers/{stand_in.service}", **{"address": stand_in.url} | fields)


def act(client, stand_in, action, **fields):
    """Returns the page that the form leads to."""
    response = send(client, f"{MEMBERS}/{stand_in.service}/{action}", **fields)
    assert response.status_code == 303
    return client.get(response.location)


def code_on(page):
    found = re.search(r'class="code"[^>]*>([^<]+)', page.text)
    return found and found[1]


def poll(client, stand_in, code):
    """As the script does."""
    return client.post(
        f"{MEMBERS}/{stand_in.service}/check",
        data={"csrf_token": token_of(client), "code": code},
        headers={"Accept": "application/json"},
    ).json


def link(client, stand_in, user):
    code = code_on(act(client, stand_in, "begin"))
    stand_in.approve(code, user)
    return act(client, stand_in, "check", code=code)
