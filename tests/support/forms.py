"""Posting forms through Flask's test client, as a browser would."""

import re

from tests.support.processes import ADMIN_PASSWORD


def csrf_token_in(page):
    return re.search(r'name="csrf_token" value="([^"]+)"', page)[1]


def post(client, path, *, headers=None, **fields):
    token = csrf_token_in(client.get("/").text)
    return client.post(path, data={"csrf_token": token, **fields}, headers=headers)


def sign_in_as_admin(client):
    assert post(client, "/admin/sign-in", password=ADMIN_PASSWORD).status_code == 303
    return client
