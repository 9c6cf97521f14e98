"""Real `ratefive` and gunicorn processes, on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

ROOT = Path(__file__).parents[2]
RATEFIVE = (sys.executable, "-m", "ratefive")
ADMIN_PASSWORD = "a password for tests"


def environment(home, **settings):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("RATEFIVE_")}
    named = {f"RATEFIVE_{name.upper()}": value for name, value in settings.items()}
    return inherited | named | {"RATEFIVE_HOME": str(home)}


def ratefive(home, *arguments, stdin="", seconds=300, **settings):
    return subprocess.run(
        [*RATEFIVE, *map(str, arguments)],
        env=environment(home, **settings),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=seconds,
    )


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: Path

    def get(self, path):
        """The status and body; a status of None while nothing answers."""
        assert self.process.poll() is None, self.log.read_text()
        try:
            with urlopen(self.url + path, timeout=30) as response:
                return response.status, response.read().decode()
        except HTTPError as error:
            return error.code, error.read().decode()
        except OSError:
            return None, ""

    def wait_until_ready(self):
        wait_for(lambda: self.get("/healthz")[0] == 200)


@contextmanager
def serving(home, *, wsgi=False, workers=2, wait=True, program=RATEFIVE, **settings):
    """`ratefive serve`, or `gunicorn wsgi:app`. Keyword arguments are RATEFIVE_ settings."""
    port = free_port()
    if wsgi:
        bind = ["--bind", f"127.0.0.1:{port}", "--no-control-socket"]
        command = [sys.executable, "-m", "gunicorn", *bind, "wsgi:app"]
    else:
        command = [*program, "serve", "--port", str(port)]
    log = home.with_name(f"{home.name}-{port}.log")
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, "--workers", str(workers)],
            env=environment(home, **settings),
            cwd=ROOT,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        server = Server(f"http://127.0.0.1:{port}", process, log)
        if wait:
            server.wait_until_ready()
        yield server
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
