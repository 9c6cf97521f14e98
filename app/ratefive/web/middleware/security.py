"""Cookies, forgery protection, response headers and limits on requests."""

import hmac
import zlib
from contextlib import suppress
from datetime import timedelta

from flask import Flask, Request, Response, g, request, session
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface, SessionMixin
from flask_limiter import Limiter
from flask_wtf import CSRFProtect
from itsdangerous import BadSignature

from ratefive.domain.films import POSTER_ORIGINS
from ratefive.services.accounts import newcomers
from ratefive.services.enriching import preferences
from ratefive.services.site import Site
from ratefive.web import api, context
from ratefive.web.api import bearer, me
from ratefive.web.context import client_address, visitor
from ratefive.web.members import cookie
from ratefive.web.middleware import auth, proxies, repeats

# For each client and worker: several people typing into the search box at once stay far below.
REQUEST_LIMIT = "1500/minute"
LARGEST_BODY = 8_000_000  # room for the most ratings that the API takes, however they are spaced
# These store no guest, or count their own attempts. Any other form may store one.
STORING_NO_GUEST = {"admin", "api", "members"}
COOKIE_PREFIX = "ratefive"

POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
HEADERS = {
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class _Cookies(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        """Without its own cookie, a site takes the newest that it signed under an earlier name."""
        has_own = self.get_cookie_name(app) in request.cookies
        if has_own or not (serializer := self.get_signing_serializer(app)):
            return super().open_session(app, request)
        max_age = int(app.permanent_session_lifetime.total_seconds())
        by_time = {}
        for value in _cookies_of_any_site(request):
            with suppress(BadSignature):
                data, signed_at = serializer.loads(value, max_age, return_timestamp=True)
                by_time[signed_at] = data
        found = self.session_class(by_time[max(by_time)] if by_time else None)
        found.modified = bool(by_time)  # so that it is set under this name
        return found

    def get_cookie_name(self, app: Flask) -> str:
        """Each way to reach the site has its own, since browsers don't keep ports apart.

        A cookie for /films would hide the direct one on every film's page, and plain HTTP may not
        replace a secure cookie.
        """
        name = super().get_cookie_name(app)
        if not (request.is_secure or request.script_root):
            return name
        return f"{name}-{zlib.crc32(f'{request.scheme}{request.script_root}'.encode()):08x}"

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"

    def get_cookie_secure(self, app: Flask) -> bool:
        # A household's plain HTTP would never get a secure cookie back.
        return request.is_secure

    def should_set_cookie(self, app: Flask, session: SessionMixin) -> bool:
        # A form on another site posts here without the cookie. Answering with a new one would
        # replace the only key to a guest's ratings.
        withheld = request.method == "POST" and not _cookies_of_any_site(request)
        return not withheld and super().should_set_cookie(app, session)


def _cookies_of_any_site(request: Request) -> list[str]:
    return [value for name, value in request.cookies.items() if name.startswith(COOKIE_PREFIX)]


def _cookie_name(site: Site) -> str:
    """A host's ports share cookies. The folder tells a site from a copy, which has its key."""
    folder = bytes(site.settings.home.resolve())
    return f"{COOKIE_PREFIX}-{hmac.digest(site.secret_key.encode(), folder, 'sha256').hex()[:8]}"


def install(app: Flask, site: Site) -> None:
    app.wsgi_app = proxies.behind(site.settings.proxies, app.wsgi_app)  # type: ignore[method-assign,assignment]
    app.secret_key = site.secret_key
    app.session_interface = _Cookies()
    app.config.update(
        SESSION_COOKIE_NAME=_cookie_name(site),
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,  # a slow poll must not undo a sign-in
        PERMANENT_SESSION_LIFETIME=timedelta(days=365),
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=LARGEST_BODY,
    )
    if site.settings.rate_limits:
        Limiter(
            client_address,
            app=app,
            application_limits=[REQUEST_LIMIT],
            application_limits_exempt_when=lambda: request.endpoint == "health.healthz",
            storage_uri="memory://",
            headers_enabled=True,
        )
    app.teardown_request(context.end)
    app.before_request(_receive_body)
    repeats.install(app)  # before any refusal: the first of two sends may have ended the session
    app.before_request(bearer.recognise)
    app.before_request(auth.recognise)
    app.before_request(auth.admit)
    csrf = CSRFProtect(app)
    for blueprint in (api.blueprint, me.blueprint):  # no cookie authorises a write there
        csrf.exempt(blueprint)
    app.before_request(_count_new_guest)
    app.after_request(_finish)


def _receive_body() -> None:
    """Before anything is read, so that no transaction stays open while a slow client sends."""
    if request.method == "POST" and request.url_rule:
        context.site().database.release()
        _ = request.get_data() if "api" in request.blueprints else request.form


def _count_new_guest() -> None:
    is_form = request.method == "POST" and request.url_rule
    if is_form and STORING_NO_GUEST.isdisjoint(request.blueprints):
        newcomers.count_if_stored(context.site(), visitor(), client_address())


def _policy(response: Response) -> str:
    has_charts = "has_charts" in g
    images = ["data:"] if has_charts else []
    # A server error may come from the database, which then can't be asked about posters.
    is_page = response.mimetype == "text/html" and response.status_code < 500
    if is_page and not response.location and preferences.shows_posters(context.site()):
        images += POSTER_ORIGINS
    directives = [POLICY]
    if has_charts:
        directives.append("style-src 'self' 'unsafe-inline'")
    if images:
        directives.append(f"img-src 'self' {' '.join(images)}")
    return "; ".join(directives)


def _finish(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers["Content-Security-Policy"] = _policy(response)
    if request.endpoint != "static":
        response.headers.setdefault("Cache-Control", "no-store")
        if response.mimetype == "text/html" and session and not response.location:
            cookie.note_visit()
    return response
