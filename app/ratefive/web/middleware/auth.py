"""Before each request: who is this, and may they come in?"""

from http import HTTPStatus

from flask import abort, redirect, request, session, url_for
from flask_wtf.csrf import CSRFError, validate_csrf
from werkzeug import Response
from wtforms import ValidationError

from ratefive.services.accounts import age_limits
from ratefive.services.accounts.admission import Admission, admission
from ratefive.services.connections import library
from ratefive.web.context import current, member, site, visitor, wants_json
from ratefive.web.members import cookie, proxy
from ratefive.web.middleware import proxies

# These are the same for everyone, or carry a secret of their own.
IMPERSONAL = {"charts", "feeds", "health"}
OPEN_TO_STRANGERS = {"admin", "members.proxy", "members.signing"}
FOR_SCRIPTS = {"api", "openapi"}


def recognise() -> None:
    if _is_personal():
        cookie.recognise()
        # A proxy sends no name on the paths that it leaves open, such as a mistyped feed's.
        if request.url_rule or proxies.signed_in_name(site().settings):
            proxy.recognise(may_enrol=_opens_a_visitors_page())
        _apply_age_limit()
        _say_who_is_looking()


def admit() -> Response | None:
    if not _is_personal():
        return None
    areas = set(request.blueprints)
    _check_page_is_theirs()
    if cookie.awaits_proxy_member() and _opens_a_visitors_page():
        return _send_to("members.proxy.page", "Say which account is yours first; reload the page.")
    if member() or areas & OPEN_TO_STRANGERS or admission(site()) is not Admission.MEMBERS_ONLY:
        return None
    return _send_to("members.signing.sign_in_page", "This site is for its members; sign in first.")


def _send_to(endpoint: str, refusal: str) -> Response:
    if wants_json():
        abort(HTTPStatus.FORBIDDEN, refusal)
    back = (
        request.script_root + request.full_path.removesuffix("?")
        if request.method == "GET"
        else None
    )
    return redirect(url_for(endpoint, next=back), HTTPStatus.SEE_OTHER)


def _is_personal() -> bool:
    return request.endpoint != "static" and IMPERSONAL.isdisjoint(request.blueprints)


def _opens_a_visitors_page() -> bool:
    is_page = request.method == "GET" and request.url_rule is not None
    return is_page and (OPEN_TO_STRANGERS | FOR_SCRIPTS).isdisjoint(request.blueprints)


def _apply_age_limit() -> None:
    """Every view gets the site through `site()`, so none has to think of the visitor's age."""
    if (member() or "visitor" in session) and "admin" not in request.blueprints:
        current().site = site().limited_to(age_limits.stored(site(), visitor()))


def _say_who_is_looking() -> None:
    """Until now, the request's site has hidden every private film."""
    if "admin" in request.blueprints:
        current().site = library.as_seen_by_the_admin(site())
    else:
        current().site = library.as_seen_by(site(), *([visitor()] if member() else []))


def _check_page_is_theirs() -> None:
    """Or a tab opened as one person could fetch, by searching, forms that write to the next."""
    if token := request.headers.get("X-Page-Token"):
        try:
            validate_csrf(token)
        except ValidationError as error:
            raise CSRFError from error
