import re

import pytest

from ratefive.domain.errors import NotAllowedError
from ratefive.services.accounts import admin_access
from ratefive.services.enriching import preferences
from ratefive.settings import Settings
from ratefive.web import create_app
from ratefive.web.server import Server
from tests.support.forms import post
from tests.support.pages import words_of
from tests.support.processes import ADMIN_PASSWORD, free_port

TOKEN = "the-token-that-serve-made"
LINK = f"/admin/setup?token={TOKEN}"


@pytest.fixture
def app(camps_site):
    app = create_app(camps_site.settings)
    app.config["SETUP_TOKEN"] = TOKEN
    yield app
    app.extensions["site"].database.close()


@pytest.fixture
def owner(app):
    client = app.test_client()
    assert client.get(LINK).location == "/admin/setup"
    return client


def form_of(client, **fields):
    hidden = re.findall(
        r'name="(csrf_token|page_id)" value="(.+?)"', client.get("/admin/setup").text
    )
    return dict(hidden) | {"password": ADMIN_PASSWORD} | fields


def choices(site):
    asks = (preferences.is_update_asked_for, preferences.is_weekly, preferences.allows_look_ups)
    return [ask(site) for ask in asks]


def test_the_link_sets_the_password_signs_in_and_turns_nothing_on(owner, camps_site):
    page = owner.get("/admin/setup")
    assert all(host in words_of(page) for host in ("GroupLens", "Wikidata", "Wikipedia", " MB"))
    assert "checked" not in page.text
    assert TOKEN not in page.text
    assert owner.post("/admin/setup", data=form_of(owner)).location == "/admin/"
    assert owner.get("/admin/").status_code == 200
    assert admin_access.sign_in(camps_site, ADMIN_PASSWORD, "here")
    assert choices(camps_site) == [False, False, False]


@pytest.mark.parametrize("ticked", ["update", "weekly", "look_ups"])
def test_each_box_turns_on_only_its_own_choice(owner, camps_site, ticked):
    owner.post("/admin/setup", data=form_of(owner, contact="ada@example.org", **{ticked: "on"}))
    assert choices(camps_site) == [ticked == name for name in ("update", "weekly", "look_ups")]
    assert preferences.contact(camps_site) == "ada@example.org"


@pytest.mark.parametrize("wrong", [{"password": "short"}, {"contact": "<ada>"}])
def test_a_wrong_field_stores_nothing_and_keeps_the_form_and_the_link(owner, camps_site, wrong):
    refused = owner.post("/admin/setup", data=form_of(owner, update="on", **wrong))
    assert refused.status_code == 422
    assert 'name="update" checked' in refused.text
    assert "<ada>" not in refused.text
    assert not admin_access.has_password(camps_site)
    assert not any(choices(camps_site))
    assert owner.post("/admin/setup", data=form_of(owner)).status_code == 303


@pytest.mark.parametrize("query", ["", "?token=", "?token=é", f"?token={TOKEN[:-1]}"])
def test_nobody_gets_in_without_the_token(app, camps_site, query):
    stranger = app.test_client()
    page = stranger.get(f"/admin/setup{query}", follow_redirects=True)
    assert "docker compose logs ratefive" in page.text
    assert TOKEN[:-1] not in page.text
    assert ("That link is incomplete" in page.text) == bool(query)
    assert post(stranger, "/admin/setup", password=ADMIN_PASSWORD).status_code == 403
    assert not admin_access.has_password(camps_site)


@pytest.mark.parametrize("token_now", ["that of the next start", None])
def test_a_restart_ends_the_link_and_an_open_form(app, owner, token_now):
    form = form_of(owner)
    app.config["SETUP_TOKEN"] = token_now
    assert owner.post("/admin/setup", data=form).status_code == 403
    for link in (LINK, "/admin/setup?token="):
        assert "No admin password yet" in owner.get(link, follow_redirects=True).text


def test_a_password_set_in_any_way_ends_the_link_and_an_open_form(owner, camps_site):
    form = form_of(owner, update="on")
    admin_access.set_password(camps_site, "set by command")
    assert owner.post("/admin/setup", data=form).status_code == 403
    assert "Admin sign-in" in owner.get(LINK, follow_redirects=True).text
    with pytest.raises(NotAllowedError):  # as for a form that passed the check just before
        admin_access.set_first_password(camps_site, ADMIN_PASSWORD)
    assert admin_access.sign_in(camps_site, "set by command", "here")
    assert not any(choices(camps_site))


def test_a_password_in_the_environment_leaves_no_set_up(camps_app, client):
    camps_app.config["SETUP_TOKEN"] = TOKEN
    assert "Admin sign-in" in client.get(LINK, follow_redirects=True).text


def test_a_second_tap_and_a_second_visit_lead_to_the_admin_page(owner):
    form = form_of(owner)
    assert [owner.post("/admin/setup", data=form).location for _ in range(2)] == ["/admin/"] * 2
    assert owner.get(LINK, follow_redirects=True).request.path == "/admin/"


def test_a_server_on_every_address_names_one_that_a_browser_can_open(tmp_path):
    port = free_port()
    first, second = (Server(Settings(home=tmp_path), "0.0.0.0", port, 1) for _ in range(2))
    assert first.setup_url.startswith(f"http://127.0.0.1:{port}/admin/setup?token=")
    assert first.setup_url != second.setup_url
