"""Clients that go quiet, trickle or don't read, against `ratefive serve`."""

import re
import shutil
import socket
import sys
import time
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest
import requests

from tests.support.processes import serving, wait_for

CLIENTS = 100
FORM = b"POST /films/1/rate HTTP/1.1\r\nHost: a\r\nContent-Type: application/x-www-form-urlencoded"
STALLED = {
    "before the request": b"",
    "in the headers": b"GET / HTTP/1.1\r\nHost: a\r\nX-Slow: ",
    "in the body": FORM + b"\r\nContent-Length: 9000\r\n\r\nstars=",
    "in a chunk": FORM + b"\r\nTransfer-Encoding: chunked\r\n\r\nfff\r\nstars=",
    "in an unwanted body": b"GET /healthz HTTP/1.1\r\nHost: a\r\nContent-Length: 9000\r\n\r\n",
    "before closing": b"GET /healthz HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n",
}
TOO_SLOW = "A request was dropped: its client went quiet or was too slow."
# The same server, with limits that a test can reach.
IMPATIENT = """
from ratefive.cli import main
from ratefive.web import worker
worker.LONGEST_SILENCE, worker.MOST_BYTES_HELD = 3, 2_500_000
main()
"""


@pytest.fixture(scope="module")
def server(camps_original, tmp_path_factory):
    home = shutil.copytree(camps_original, tmp_path_factory.mktemp("slow") / "home")
    with serving(home) as running:
        yield running


@pytest.fixture(scope="module")
def impatient(camps_original, tmp_path_factory):
    home = shutil.copytree(camps_original, tmp_path_factory.mktemp("slow") / "home")
    with serving(home, workers=1, program=(sys.executable, "-c", IMPATIENT)) as running:
        yield running


@pytest.fixture
def begin():
    """Connects, and sends the start of a request."""

    def connect(server, start):
        client = clients.enter_context(socket.socket())
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.settimeout(20)
        client.connect(("127.0.0.1", urlsplit(server.url).port))
        with suppress(ConnectionError):
            client.sendall(start)
        return client

    with ExitStack() as clients:
        yield connect


def token_of(browser, server):
    page = browser.get(server.url + "/import", timeout=20).text
    return re.search(r'name="csrf_token" value="([^"]+)"', page)[1]


def assert_a_visitor_is_served(server):
    """The wait is shorter than the server's for a slow client, so it can't just sit them out."""
    with requests.Session() as browser:
        form = {"csrf_token": token_of(browser, server), "stars": 4}
        assert browser.post(server.url + "/films/1/rate", form, timeout=20).ok


def large_replies(server):
    """More than the system buffers for a client that doesn't read."""
    script = re.search(r'src="([^"]*plotly[^"]*)"', server.get("/explore/data")[1])[1]
    return f"GET {script} HTTP/1.1\r\nHost: a\r\n\r\n".encode() * 4


@pytest.mark.parametrize("start", STALLED.values(), ids=STALLED)
def test_quiet_and_trickling_clients_hold_up_nobody(server, begin, start):
    clients = [begin(server, start) for _ in range(CLIENTS)]
    assert_a_visitor_is_served(server)
    for _ in range(3):
        for client in clients:
            with suppress(ConnectionError):
                client.sendall(b"G")
        assert_a_visitor_is_served(server)


def test_clients_that_do_not_read_hold_up_nobody(server, begin):
    request = large_replies(server)
    for client in [begin(server, request) for _ in range(CLIENTS)]:
        assert client.recv(12) == b"HTTP/1.1 200"
    assert_a_visitor_is_served(server)


def test_a_body_over_its_limit_is_refused_before_it_is_sent(server, begin):
    client = begin(server, FORM + b"\r\nContent-Length: 900000000\r\n\r\n")
    assert client.recv(12) == b"HTTP/1.1 413"


def test_stalled_requests_are_dropped_and_logged(impatient, begin):
    before = impatient.log.read_text().count(TOO_SLOW)
    unused, *quiet = (begin(impatient, start) for start in list(STALLED.values())[:4])
    begin(impatient, large_replies(impatient))
    trickling = begin(impatient, STALLED["in the body"])

    def is_dropped():
        try:
            trickling.sendall(b"4")
        except ConnectionError:
            return True

    wait_for(is_dropped, seconds=60)
    assert [client.recv(1) for client in (unused, *quiet)] == [b""] * 4
    wait_for(lambda: impatient.log.read_text().count(TOO_SLOW) == before + 5, seconds=60)
    assert "Traceback" not in impatient.log.read_text()


def test_the_largest_upload_may_take_longer_than_any_silence(impatient):
    row = b"Film 1,1990,4," + b"x" * 9_985 + b"\n"
    table = b"Title,Year,Rating,Notes\n" + row * 1_999

    def slowly(body):
        for start in range(0, len(body), 500_000):
            yield body[start : start + 500_000]
            time.sleep(0.1)

    with requests.Session() as browser:
        form, files = {"csrf_token": token_of(browser, impatient)}, {"file": ("mine.csv", table)}
        upload = requests.Request("POST", impatient.url + "/import", data=form, files=files)
        prepared = browser.prepare_request(upload)
        prepared.body = slowly(prepared.body)
        assert browser.send(prepared, timeout=60, allow_redirects=False).status_code == 303
        assert "mine.csv" in browser.get(impatient.url + "/import", timeout=60).text


def test_unfinished_uploads_hold_only_so_much(impatient, begin):
    part = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
    start = b"POST /import HTTP/1.1\r\nHost: a\r\nContent-Length: 9000000\r\n"
    start += b"Content-Type: multipart/form-data; boundary=b\r\n\r\n" + part + b"x" * 1_000_000
    for _ in range(8):
        begin(impatient, start)
    wait_for(lambda: "too many large uploads" in impatient.log.read_text(), seconds=60)
    assert_a_visitor_is_served(impatient)
