import logging
import re
import socket
from urllib.parse import quote, urlsplit

import pytest
from flask import request

from ratefive import logs
from ratefive.settings import Settings
from tests.support.forms import post
from tests.support.processes import ADMIN_PASSWORD, serving, wait_for
from tests.support.visiting import Visitor

PASSWORD = "a member’s own words"
FORGERY = "\n[2026-01-01 00:00:00 +0000] [1] [INFO] forged"


def send_as_it_is(server, text):
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port), 60) as connection:
        connection.sendall(f"{text}\r\n\r\n".encode())
        return connection.recv(12)[-3:]


@pytest.mark.parametrize("wsgi", [False, True], ids=["serve", "gunicorn"])
def test_a_visit_is_logged_by_route_and_leaves_no_secret(camps_home, wsgi):
    with serving(camps_home, wsgi=wsgi, workers=1, admin_password=ADMIN_PASSWORD) as server:
        ada = Visitor(server.url)
        ada.send_form("/account/sign-up", name="Ada", password=PASSWORD)
        ada.send_form("/admin/sign-in", password=ADMIN_PASSWORD)
        night = ada.send_form("/nights", name="Ada").headers["Location"]
        ada.send_form("/export/lists/renew")
        feed = re.search(r"/lists/[^\"]+/tmdb\.json", ada.get("/export").text)[0]
        (cookie,) = ada.cookies.values()
        for link in (night, feed):
            for near in (link, f"{link}/more", f"/x{link}", f"/sign-in?next={quote(link, '')}"):
                assert ada.get(near).status_code < 500
            assert ada.delete(link).status_code == 405
            assert send_as_it_is(server, f"GET {link}") == b"400"
            send_as_it_is(server, f"GET {link} HTTP/1.1\r\nHost: a\r\nSCRIPT_NAME: /x")
        assert send_as_it_is(server, f"GET / HTTP/1.1\r\nCookie {cookie} {PASSWORD}") == b"400"
        ada.get(f"/films/{quote(FORGERY, '')}?q={quote(FORGERY)}")
        for _ in range(5):
            ada.get("/healthz")
    log = server.log.read_text()

    assert re.search(r"\[INFO\] GET /nights/<token> 200 \d+ ms\n", log)
    for line in ("POST /account/sign-up 303", "/tmdb.json 200", "GET (no route) 404", "Invalid"):
        assert line in log
    assert log.count("/healthz") == 1
    for secret in (night.split("/")[2], feed.split("/")[2], cookie[:12], cookie[-12:]):
        assert secret not in log
    for words in ("own words", ADMIN_PASSWORD, "forged"):
        assert words not in log


def test_a_job_is_logged_when_it_starts_and_ends(camps_home):
    with serving(camps_home, workers=1, admin_password=ADMIN_PASSWORD) as server:
        admin = Visitor(server.url)
        admin.send_form("/admin/sign-in", password=ADMIN_PASSWORD)
        admin.send_form("/admin/data/archive", files={"archive": ("mine.zip", b"no zip")})
        wait_for(lambda: "Job load ended" in server.log.read_text())
    ending = r"Job load started\..*Job load ended after \d+ s: failed\. mine\.zip is not a zip"
    assert re.search(ending, server.log.read_text(), re.DOTALL)


def test_a_traceback_keeps_its_frames_but_no_secret_and_no_forged_line(camps_app, capsys):
    token = "0123456789abcdef" * 2

    @camps_app.post("/failing/<token>")
    def failing_view(token):
        said = (token, request.form["password"], *request.cookies.values(), ADMIN_PASSWORD)
        raise ValueError(f"{said} \x1b[2J{FORGERY}{FORGERY.replace(chr(10), chr(13))}")

    assert post(camps_app.test_client(), f"/failing/{token}", password=PASSWORD).status_code == 500
    log = capsys.readouterr().err
    assert "in failing_view" in log
    assert "ValueError: ('[hidden]', '[hidden]', '[hidden]', '[hidden]') \\x1b" in log
    assert "POST /failing/<token> 500" in log
    assert token not in log
    assert not [line for line in log.splitlines() if "forged" in line and line[0] != " "]


@pytest.mark.parametrize(
    "url", ["postgresql://me:s%40cret@db/site", "postgresql://db/site?password=s%40cret"]
)
def test_the_databases_password_is_hidden_however_it_is_written(capsys, url):
    logs.install(Settings(database_url=url))
    logging.getLogger("a.library").error("No answer from %s, with password=%s", url, "s@cret")
    log = capsys.readouterr().err
    assert "No answer" in log
    assert "cret" not in log
