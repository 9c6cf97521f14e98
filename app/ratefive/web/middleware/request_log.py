"""One line in the log for each request.

It names the route and never the address, which may hold a secret, a search or a rated film.
"""

import logging
import time
from typing import Any

from apiflask import APIFlask
from flask import Flask, Response, g, request, request_finished, request_started

from ratefive import logs

log = logging.getLogger(logs.REQUESTS)


class LoggedApp(APIFlask):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._health: int | None = None
        request_started.connect(self._note_start, self)
        request_finished.connect(self._log_answer, self)

    def log_exception(self, exc_info: Any) -> None:
        secrets = {"secrets": _secrets_sent()}
        self.logger.error("%s failed:", _route(), exc_info=exc_info, extra=secrets)

    def _note_start(self, _app: Flask) -> None:
        g.started = time.perf_counter()

    def _log_answer(self, _app: Flask, response: Response) -> None:
        if request.endpoint == "health.healthz":  # it is polled, so only a change is news
            before, self._health = self._health, response.status_code
            if before == response.status_code:
                return
        milliseconds = 1000 * (time.perf_counter() - g.started)
        log.info("%s %d %.0f ms", _route(), response.status_code, milliseconds)


def _route() -> str:
    return f"{request.method} {request.url_rule or '(no route)'}"


def _secrets_sent() -> list[str]:
    form = vars(request).get("form", {})  # only if it has been read: reading it may fail
    return [*request.cookies.values(), *(form[name] for name in form if "password" in name)]
