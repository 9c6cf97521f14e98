"""Whose word is taken for a request's client, scheme, host and sub-path, and for who sent it."""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv6Address, ip_address
from ssl import SSLSocket
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import BadRequest
from werkzeug.middleware.proxy_fix import ProxyFix

from ratefive.settings import Settings

# It begins every link and is the cookie's path, so it holds nothing that would need escaping.
SUB_PATH = re.compile(r"(/(?!\.)[\w.~-]+)*", re.ASCII)
LONGEST_SUB_PATH = 100
LONGEST_NAME = 254  # bytes: as long as an email address can be

log = logging.getLogger(__name__)


def behind(proxies: int, app: WSGIApplication) -> WSGIApplication:
    if proxies:
        # Each proxy adds to the list of clients, but sets the scheme and the host afresh.
        return ProxyFix(_under_sub_path(app), x_for=proxies, x_proto=1, x_host=1)

    def trusting_nobody(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        # Left to its defaults, gunicorn has believed these two headers if they came from loopback.
        if connection := environ.get("gunicorn.socket"):
            environ["wsgi.url_scheme"] = "https" if isinstance(connection, SSLSocket) else "http"
        if "HTTP_SCRIPT_NAME" in environ:
            environ.update(SCRIPT_NAME="", PATH_INFO=environ["SCRIPT_NAME"] + environ["PATH_INFO"])
        return app(environ, start)

    return trusting_nobody


def sent_name(settings: Settings) -> str:
    """The sign-in header as it came, if the address that sent it is trusted."""
    sent = request.headers.get(settings.sign_in_header, "") if settings.sign_in_header else ""
    if sent and not _is_trusted(_peer(), settings):
        log.warning("A sign-in header from %s is ignored: see RATEFIVE_SIGN_IN_FROM.", _peer())
        return ""
    return sent


def signed_in_name(settings: Settings) -> str | None:
    sent = sent_name(settings)
    with suppress(UnicodeError):
        name = sent.encode("latin-1").decode()  # WSGI gives a header's bytes as Latin-1
        # A server joins repeated headers with commas, and one of them may be the client's own.
        if len(sent) <= LONGEST_NAME and not re.search(r"[,\x00-\x1f\x7f]", name):
            return name.strip(" ") or None
    raise BadRequest(
        f"The sign-in service must send one name, in UTF-8, of at most {LONGEST_NAME} bytes and "
        "with no comma. Please tell the admin.",
    )


def _peer() -> str:
    """The other end of the socket. ProxyFix puts X-Forwarded-For in its place."""
    environ = request.environ.get("werkzeug.proxy_fix.orig", request.environ)
    return str(environ.get("REMOTE_ADDR"))


def _is_trusted(peer: str, settings: Settings) -> bool:
    try:
        address = ip_address(peer)
    except ValueError:  # a Unix socket
        return False
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    return any(address in network for network in settings.sign_in_from)


def name_sub_path_in_openapi(app: Flask) -> None:
    """APIFlask makes the document once, and would give everyone the first reader's address."""
    made_once = app.view_functions["openapi.spec"]

    def for_this_request() -> Response:
        document = app.make_response(made_once()).get_json()  # type: ignore[arg-type]
        return jsonify(document | {"servers": [{"url": request.script_root or "/"}]})

    app.view_functions["openapi.spec"] = for_this_request


def _under_sub_path(app: WSGIApplication) -> WSGIApplication:
    """ProxyFix would take any text, and "//elsewhere" would send every form to another site."""

    def mounted(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if given := environ.get("HTTP_X_FORWARDED_PREFIX"):
            prefix = given.rpartition(",")[2].strip().removesuffix("/")  # the nearest proxy's
            if len(prefix) <= LONGEST_SUB_PATH and SUB_PATH.fullmatch(prefix):
                environ["SCRIPT_NAME"] = prefix
            else:
                log.warning("X-Forwarded-Prefix is ignored: it is no path such as /ratefive.")
        return app(environ, start)

    return mounted
