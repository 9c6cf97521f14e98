"""gunicorn, as `ratefive serve` runs it."""

import errno
import os
import secrets
import socket

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.http.message import Request
from gunicorn.workers.base import Worker

from ratefive.domain.errors import BadInputError
from ratefive.services.catalogue.films import index_ahead
from ratefive.services.jobs import schedule
from ratefive.settings import Settings
from ratefive.web import create_app
from ratefive.web.worker import SlowClientWorker

THREADS_PER_WORKER = 4  # running the application at once; a write that waits holds up only one
CONNECTIONS_PER_WORKER = 400  # each may have a temporary file too, of the usual 1,024 open files
REQUESTS_PER_CLOSING = 10  # fewer evens the workers out sooner, and costs more connections
# Workers touch a file to show that they are alive, and on a busy disk that can block.
MEMORY_FOLDER = "/dev/shm"
# "Every address" is none that a browser can open. Loopback also reaches a port that Docker maps.
LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Server(BaseApplication):  # type: ignore[misc]  # gunicorn has no type hints
    def __init__(self, settings: Settings, host: str, port: int, workers: int) -> None:
        _check_address(host, port)
        self._settings = settings
        self._address = _address(host, port)
        self._workers = workers
        self._setup_token = secrets.token_urlsafe(32)  # before the fork, so that workers share it
        self.url = f"http://{_address(LOOPBACK_FOR.get(host, host), port)}/"
        self.setup_url = f"{self.url}admin/setup?token={self._setup_token}"
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": self._address,
            "workers": self._workers,
            "worker_class": SlowClientWorker,
            "worker_connections": CONNECTIONS_PER_WORKER,
            "worker_tmp_dir": MEMORY_FOLDER if os.access(MEMORY_FOLDER, os.W_OK) else None,
            "threads": THREADS_PER_WORKER,
            "pre_request": _deal_afresh_now_and_then,
            "loglevel": "warning",
            "graceful_timeout": 5,
            "forwarded_allow_ips": "",
            "control_socket_disable": True,  # it would lie outside the data folder
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        app = create_app(self._settings)
        app.config["SETUP_TOKEN"] = self._setup_token
        schedule.start(app.extensions["site"])
        index_ahead(app.extensions["site"])
        return app


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _deal_afresh_now_and_then(worker: Worker, request: Request) -> None:
    """A kept connection stays with the worker that took it, even while another worker is idle."""
    if worker.nr % REQUESTS_PER_CLOSING == 0:
        request.force_close()


def _check_address(host: str, port: int) -> None:
    """gunicorn would try five times, and then not say what to do."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"can't be used ({error})"
        raise BadInputError(
            f"Port {port} on {host} {cause}; choose another with --port or --host."
        ) from error
