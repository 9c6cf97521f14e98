"""Whose word is taken for a request's client, scheme and host."""

from collections.abc import Iterable
from ssl import SSLSocket
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.proxy_fix import ProxyFix


def behind(proxies: int, app: WSGIApplication) -> WSGIApplication:
    if proxies:
        # Each proxy adds to the list of clients, but sets the scheme and the host afresh.
        return ProxyFix(app, x_for=proxies, x_proto=1, x_host=1)

    def trusting_nobody(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        # Left to its defaults, gunicorn has believed these two headers if they came from loopback.
        if connection := environ.get("gunicorn.socket"):
            environ["wsgi.url_scheme"] = "https" if isinstance(connection, SSLSocket) else "http"
        if "HTTP_SCRIPT_NAME" in environ:
            environ.update(SCRIPT_NAME="", PATH_INFO=environ["SCRIPT_NAME"] + environ["PATH_INFO"])
        return app(environ, start)

    return trusting_nobody
