import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from ratefive.settings import Settings
from ratefive.web import create_app
from ratefive.web.middleware import security
from tests.support.accounts import cookie_of
from tests.support.processes import ADMIN_PASSWORD, environment


def test_the_cookie_is_out_of_scripts_reach_lasts_a_year_and_renews_daily(client):
    client.get("/")
    cookie = cookie_of(client)
    assert (cookie.http_only, cookie.same_site, cookie.secure) == (True, "Lax", False)
    assert cookie.expires > datetime.now(UTC) + timedelta(days=364)
    assert "Set-Cookie" not in client.get("/").headers

    with client.session_transaction() as session:
        session["visited_on"] = "2020-02-02"
    assert "Expires" in client.get("/").headers["Set-Cookie"]


def test_the_cookie_is_secure_over_https(client):
    assert "Secure" in client.get("/", base_url="https://localhost").headers["Set-Cookie"]


def test_a_form_from_elsewhere_is_refused_and_replaces_no_cookie(client):
    response = client.post("/admin/sign-in", data={"password": ADMIN_PASSWORD})
    assert response.status_code == 400
    assert "Reload the page" in response.text
    assert "Set-Cookie" not in response.headers


@pytest.mark.parametrize("path", ["/", "/nowhere", "/admin/sign-in", "/api/v1/films?q=a"])
def test_every_answer_forbids_other_hosts_and_inline_code(client, path):
    policy = client.get(path).headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_errors_are_pages_for_people_and_json_for_programs(client):
    assert "Back to the films" in client.get("/nowhere").text
    assert client.get("/api/v1/nowhere").json["message"]
    assert "POST" in client.get("/api/v1/picks").headers["Allow"]


@pytest.mark.parametrize(("rate_limits", "last_status"), [(True, 429), (False, 200)])
def test_requests_are_limited_unless_that_is_off(camps_home, monkeypatch, rate_limits, last_status):
    monkeypatch.setattr(security, "REQUEST_LIMIT", "3/minute")
    client = create_app(Settings(home=camps_home, rate_limits=rate_limits)).test_client()
    statuses = [client.get("/api/v1/films?q=a").status_code for _ in range(4)]
    assert statuses == [200, 200, 200, last_status]
    assert client.get("/healthz").status_code == 200


def test_a_worker_serves_picks_without_the_training_libraries(camps_home):
    script = (
        "import sys; from ratefive.web import create_app;"
        "client = create_app().test_client();"
        "assert client.post('/api/v1/picks', json={'ratings': []}).json['picks'];"
        "print({'numba', 'pandas', 'sklearn', 'surprise'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], env=environment(camps_home))
    assert output.strip() == b"set()"
