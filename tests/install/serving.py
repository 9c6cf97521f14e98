"""Start an installed copy of the site and use it, with nothing from the checkout in reach."""

import json
import os
import re
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

from tests.support.processes import free_port, wait_for


def clean_environment() -> dict[str, str]:
    ours = ("RATEFIVE_", "PYTHON", "NUMBA_", "XDG_CACHE", "XDG_DATA")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)}


def run(*command: str | Path, **options) -> str:
    options.setdefault("env", clean_environment())
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def request(port: int, path: str, body: dict | None = None) -> tuple[int, str]:
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        if body is None:
            connection.request("GET", path)
        else:
            connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


@contextmanager
def serving(command: list[str | Path], **options) -> Iterator[int]:
    """Run a `ratefive serve` command on a free port until it is ready. pytest shows its output."""
    port = free_port()
    with subprocess.Popen(
        [*command, "--port", str(port)], start_new_session=True, **options
    ) as server:
        try:
            wait_for(lambda: _is_ready(server, port))
            yield port
            server.terminate()
            server.wait(timeout=60)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)


def _is_ready(server: subprocess.Popen, port: int) -> bool:
    assert server.poll() is None, "The server stopped."
    try:
        return request(port, "/healthz")[0] == 200
    except OSError:
        return False


def assert_site_works(port: int) -> None:
    """Each step needs other files from the package: templates, styles, starter data and facts."""
    status, page = request(port, "/")
    assert status == 200
    styles = re.search(r'href="(/static/[^"]+\.css[^"]*)"', page)[1]
    assert request(port, styles)[0] == 200

    film = json.loads(request(port, "/api/v1/films?q=casablanca")[1])["films"][0]
    assert "Michael Curtiz" in request(port, f"/films/{film['id']}")[1]

    ratings = [{"movielens_id": film, "stars": 5} for film in (1, 260, 296, 318, 2571)]
    status, answer = request(port, "/api/v1/picks", {"ratings": ratings})
    assert status == 200
    assert len(json.loads(answer)["picks"]) == 5
