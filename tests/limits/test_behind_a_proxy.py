"""A real HTTPS proxy on loopback, in front of each way to serve."""

import re
import ssl
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme
from requests.adapters import HTTPAdapter

from ratefive.services.accounts import newcomers
from ratefive.services.accounts.throttle import WRONG_PASSWORDS
from ratefive.settings import Settings
from ratefive.web import create_app
from tests.support.forms import post
from tests.support.processes import ADMIN_PASSWORD, serving
from tests.support.visiting import Visitor

both_ways = pytest.mark.parametrize("wsgi", [False, True], ids=["serve", "gunicorn"])


class Forwarding(BaseHTTPRequestHandler):
    def forward(self):
        claimed = self.headers.get_all("X-Forwarded-For", [])
        headers = dict(self.headers) | {
            "Host": self.server.upstream,
            "X-Forwarded-For": ", ".join([*claimed, self.client_address[0]]),
            "X-Forwarded-Host": self.headers["Host"],
            "X-Forwarded-Proto": "https",
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with closing(HTTPConnection(self.server.upstream)) as upstream:
            upstream.request(self.command, self.path, body, headers)
            answer = upstream.getresponse()
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                self.send_header(name, "close" if name == "Connection" else value)
            self.end_headers()
            self.wfile.write(answer.read())

    do_GET = do_POST = forward  # noqa: N815


@contextmanager
def https_proxy(server):
    """Yields a maker of visitors who come through it."""
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    proxy = ThreadingHTTPServer(("127.0.0.1", 0), Forwarding)
    proxy.socket = tls.wrap_socket(proxy.socket, server_side=True)
    proxy.upstream = server.url.removeprefix("http://")
    threading.Thread(target=proxy.serve_forever, daemon=True).start()
    with proxy, authority.cert_pem.tempfile() as certificate:
        try:
            yield lambda: Visitor(f"https://127.0.0.1:{proxy.server_port}", trusting=certificate)
        finally:
            proxy.shutdown()


def coming_from(address, visitor):
    adapter = HTTPAdapter()
    adapter.init_poolmanager(1, 1, source_address=(address, 0))
    visitor.mount("https://", adapter)
    return visitor


def guesses_under_made_up_addresses(visitor):
    for number in range(WRONG_PASSWORDS + 1):
        visitor.headers["X-Forwarded-For"] = f"192.0.2.{number}"
        yield visitor.send_form("/admin/sign-in", password="a guess").status_code


@both_ways
def test_cookies_links_forms_and_limits_follow_the_real_client(camps_home, wsgi):
    settings = {"proxies": "1", "admin_password": ADMIN_PASSWORD}
    with (
        serving(camps_home, wsgi=wsgi, workers=1, **settings) as server,
        https_proxy(server) as new,
    ):
        ada = new()
        assert "; Secure" in ada.get("/").headers["Set-Cookie"]
        night = ada.send_form("/nights", name="Ada").headers["Location"]
        assert f'value="{ada.url}{night}"' in ada.get(night).text
        ada.send_form("/export/lists/renew")
        feed = re.search(rf'value="{ada.url}(/lists/[^"]+\.json)"', ada.get("/export").text)[1]
        assert new().get(feed).json() == []

        assert ada.post("/films/1/rate", data={"stars": 4}).status_code == 400
        ada.headers["Referer"] = "https://elsewhere.example/"
        assert "came from this site" in ada.rate().text

        assert list(guesses_under_made_up_addresses(new()))[-2:] == [422, 429]
        admin = coming_from("127.0.0.2", new())
        assert admin.send_form("/admin/sign-in", password=ADMIN_PASSWORD).status_code == 303


@both_ways
def test_without_the_setting_no_forwarded_header_is_believed(camps_home, wsgi):
    claims = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "elsewhere.example"}
    with serving(camps_home, wsgi=wsgi, workers=1, admin_password=ADMIN_PASSWORD) as server:
        visitor = Visitor(server.url, claims)
        assert "; Secure" not in visitor.get("/").headers["Set-Cookie"]
        night = visitor.send_form("/nights", name="Ada").headers["Location"]
        assert f'value="{server.url}{night}"' in visitor.get(night).text
        assert visitor.get("/x/account", headers={"SCRIPT_NAME": "/x"}).status_code == 404
        assert list(guesses_under_made_up_addresses(visitor))[-2:] == [422, 429]


def test_behind_two_proxies_the_client_is_the_second_address_from_the_end(camps_home, monkeypatch):
    monkeypatch.setattr(newcomers, "GUESTS_AN_HOUR", 1)
    app = create_app(Settings(home=camps_home, proxies=2))
    chains = ("192.0.2.1, 10.0.0.1", "192.0.2.2, 10.0.0.1", "192.0.2.3, 192.0.2.1, 10.0.0.2")
    answers = [
        post(app.test_client(), "/films/1/rate", stars=4, headers={"X-Forwarded-For": chain})
        for chain in chains
    ]
    assert [each.status_code for each in answers] == [303, 303, 429]
