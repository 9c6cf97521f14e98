"""Signing in from the middle of something else."""

import pytest

from tests.support.accounts import PASSWORD, send, sign_in, sign_up
from tests.support.crawling import Page
from tests.support.forms import post, sign_in_as_admin
from tests.support.processes import ADMIN_PASSWORD

pytestmark = pytest.mark.usefixtures("quick_hashes")


def test_a_member_who_signs_in_on_the_admins_browser_is_no_admin(camps_app, client):
    sign_up(camps_app.test_client(), "Ann")
    assert sign_in_as_admin(client).get("/admin/").status_code == 200
    assert sign_in(client, "Ann").get("/admin/").location == "/admin/sign-in"


def test_a_member_signs_in_from_an_invitation_and_comes_back_to_it(camps_app, client):
    sign_up(camps_app.test_client(), "Ann")
    night = post(camps_app.test_client(), "/nights", name="Bo").location
    (link,) = (each for each in Page(client, night).links if each.startswith("/sign-in"))
    form = Page(client, link).form("/sign-in")
    assert form.send(client, name="Ann", password=PASSWORD).location == night


def test_an_admin_whose_session_has_ended_can_sign_in_on_the_spot(client):
    refusal = send(client, "/admin/retrain")
    assert refusal.status_code == 403
    assert 'action="/admin/sign-in"' in refusal.text
    assert send(client, "/admin/sign-in", password=ADMIN_PASSWORD).status_code == 303
