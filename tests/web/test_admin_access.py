import pytest

from ratefive.services.accounts.throttle import WRONG_PASSWORDS
from ratefive.settings import Settings
from ratefive.web import create_app
from tests.support.accounts import copy_cookie
from tests.support.forms import post, sign_in_as_admin
from tests.support.processes import ADMIN_PASSWORD, ratefive


@pytest.fixture
def unset_client(camps_home):
    return create_app(Settings(home=camps_home)).test_client()


def is_signed_in(client):
    return client.get("/admin/").status_code == 200


def test_without_a_password_the_page_stays_shut_and_says_what_to_run(unset_client):
    page = unset_client.get("/admin/", follow_redirects=True).text
    assert "docker compose exec ratefive ratefive passwd" in page
    assert post(unset_client, "/admin/sign-in", password="").status_code == 403
    assert not is_signed_in(unset_client)


def test_passwd_opens_the_page_and_a_new_password_signs_out(unset_client, camps_home):
    result = ratefive(camps_home, "passwd", stdin=f"{ADMIN_PASSWORD}\n")
    assert ADMIN_PASSWORD not in result.stdout + result.stderr
    assert is_signed_in(sign_in_as_admin(unset_client))

    ratefive(camps_home, "passwd", stdin="another password\n")
    assert not is_signed_in(unset_client)


def test_every_admin_address_is_guarded(camps_app, client):
    rules = [rule for rule in camps_app.url_map.iter_rules() if rule.rule.startswith("/admin/")]
    guarded = [rule for rule in rules if rule.rule != "/admin/sign-in"]
    assert guarded
    for rule in guarded:
        path = rule.build(dict.fromkeys(rule.arguments, 1))[1]
        if "POST" in rule.methods:
            assert post(client, path).status_code == 403, path
        if "GET" in rule.methods:
            assert client.get(path).location == "/admin/sign-in", path


def test_a_copied_cookie_is_worthless_after_signing_out(camps_app, client):
    copy = camps_app.test_client()
    copy_cookie(sign_in_as_admin(client), copy)
    assert is_signed_in(copy)
    post(client, "/admin/sign-out")
    assert not is_signed_in(copy)


def test_wrong_passwords_are_counted_across_workers(camps_app, client):
    other_worker = create_app(camps_app.extensions["site"].settings).test_client()
    for attempt in range(WRONG_PASSWORDS):
        response = post((client, other_worker)[attempt % 2], "/admin/sign-in", password="gué?")
        assert response.status_code == 422
    assert post(client, "/admin/sign-in", password=ADMIN_PASSWORD).status_code == 429

    other_worker.environ_base["REMOTE_ADDR"] = "127.0.0.2"
    assert is_signed_in(sign_in_as_admin(other_worker))
