import re

import pytest

from ratefive.services.accounts import roster
from tests.support.accounts import PASSWORD, is_member, rated, send, sign_in, sign_up
from tests.support.forms import sign_in_as_admin
from tests.support.pages import film, follow, rate, words_of

pytestmark = pytest.mark.usefixtures("quick_hashes")

OPEN_ADDRESSES = (
    "/healthz",
    "/sign-in",
    "/sign-out",
    "/static/",
    "/admin/",
    "/lists/",
    "/plotly.js",
)


@pytest.fixture
def admin(camps_app):
    return sign_in_as_admin(camps_app.test_client())


@pytest.fixture
def ann(camps_app):
    ann = camps_app.test_client()
    rate(ann, {2: 5})
    return sign_up(ann, "Ann")


def listed(response):
    return re.findall(r'<th scope="row"><a [^>]*>(.*?)</a>', response.text)


def password_on(response):
    return re.search(r'class="secret">(.*?)<', response.text)[1]


def address_of(admin, label):
    return follow(admin, admin.get("/admin/visitors"), label).request.path


def test_visitors_are_paged_and_searched_without_their_ratings(admin, ann, client, monkeypatch):
    monkeypatch.setattr(roster, "PAGE_SIZE", 2)
    rate(client, {1: 3})
    send(admin, "/admin/visitors", name="Émile")
    first = admin.get("/admin/visitors")
    assert listed(first) == ["Ann", "Émile"]
    assert "Ann member 1 " in words_of(first)
    assert listed(follow(admin, first, "Next")) == ["Guest 2"]
    for text, found in [("éMI", ["Émile"]), ("guest", ["Guest 2"]), ("%", [])]:
        assert listed(admin.get("/admin/visitors", query_string={"q": text})) == found
    assert "Birch" in ann.get("/ratings").text
    assert "Birch" not in first.text + admin.get(address_of(admin, "Ann")).text
    assert admin.get(f"/admin/visitors/{10**30}").status_code == 404


def test_a_reset_ends_sessions_and_gives_a_password_that_works(admin, ann):
    password = password_on(send(admin, f"{address_of(admin, 'Ann')}/password"))
    assert not is_member(ann)
    assert send(ann, "/sign-in", name="Ann", password=PASSWORD).status_code == 422
    assert rated(sign_in(ann, "Ann", password)) == {film(ann, 2)}


def test_a_removed_visitor_is_a_fresh_guest_and_others_stay(admin, ann, client):
    rate(client, {1: 3})
    address = address_of(admin, "Ann")
    assert send(ann, f"{address}/remove").status_code == 403
    send(admin, f"{address}/remove")
    assert (is_member(ann), rated(ann), rated(client)) == (False, set(), {film(client, 1)})
    assert send(admin, f"{address}/remove").status_code == 404


def test_closing_sign_up_still_lets_guests_rate(admin, client):
    send(admin, "/admin/visitors/admission", admission="no-sign-up")
    rate(client, {1: 3})
    assert send(client, "/account/sign-up", name="Bob", password=PASSWORD).status_code == 403
    assert "Sign-up is closed" in client.get("/account").text


def test_a_closed_site_turns_strangers_away_from_every_address(admin, ann, client, camps_app):
    send(admin, "/admin/visitors/admission", admission="members-only")
    for rule in camps_app.url_map.iter_rules():
        if not rule.rule.startswith(OPEN_ADDRESSES):
            path = re.sub("<.*?>", "1", rule.rule)
            response = client.get(path) if "GET" in rule.methods else send(client, path)
            assert response.status_code in (401, 403) or response.location.startswith("/sign-in"), (
                path
            )
    for path in ("/healthz", "/sign-in", "/static/css/theme.css", "/admin/sign-in"):
        with client.get(path) as response:
            assert response.status_code == 200
    assert admin.get("/admin/visitors").status_code == 200
    assert ann.get("/api/v1/films?q=birch").json["films"]


def test_a_private_list_can_be_followed_on_a_closed_site(admin, ann, client):
    send(ann, "/export/lists/renew")
    address = re.search(r"/lists/[^\s\"<]+\.json", ann.get("/export").text)[0]
    send(admin, "/admin/visitors/admission", admission="members-only")
    assert client.get(address).status_code == 200


def test_the_admin_lets_a_guest_into_a_closed_site_with_their_ratings(admin, client):
    rate(client, {1: 3})
    send(admin, "/admin/visitors/admission", admission="members-only")
    door = client.get("/ratings?sort=title", follow_redirects=True)
    assert 'name="next" value="/ratings?sort=title"' in door.text
    password = password_on(send(admin, "/admin/visitors", name="Bob"))
    assert rated(sign_in(client, "Bob", password)) == {film(client, 1)}
    assert "is taken" in send(admin, "/admin/visitors", name="bob").text
