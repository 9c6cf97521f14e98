"""The request in hand: its view of the site, and its visitor."""

from dataclasses import dataclass
from ipaddress import IPv6Address, IPv6Network, ip_address

from flask import current_app, g, request, session

from ratefive.domain.errors import NotAllowedError
from ratefive.services.accounts.accounts import Member
from ratefive.services.ratings.entries import new_visitor_key
from ratefive.services.site import RequestSite

HOUSEHOLD_PREFIX = 64  # with IPv6, one household can use any address in its network


@dataclass
class Current:
    site: RequestSite  # with the read transaction, the data set and the snapshot
    member: Member | None = None  # `middleware.auth` looks them up before any view runs
    token_holder: Member | None = None  # whose API token came, which counts over any cookie


def current() -> Current:
    found: Current | None = g.get("current")
    if found is None:
        found = g.current = Current(RequestSite.of(current_app.extensions["site"]))
    return found


def end(_error: BaseException | None) -> None:
    if found := g.pop("current", None):
        found.site.database.end()


def site() -> RequestSite:
    return current().site


def member() -> Member | None:
    return current().token_holder or current().member


def require_member(refusal: str) -> Member:
    if signed_in := member():
        return signed_in
    raise NotAllowedError(refusal)


def visitor() -> str:
    """The visitor's key. It is made before the first rating, so two sent at once share it."""
    if signed_in := member():
        return signed_in.key
    if "visitor" not in session:
        session["visitor"] = new_visitor_key()
    return str(session["visitor"])


def client_address() -> str:
    """What limits are counted by."""
    try:
        address = ip_address(request.remote_addr or "")
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        network = IPv6Network((int(address), HOUSEHOLD_PREFIX), strict=False)
        return str(address.ipv4_mapped or network)
    return str(address)


def wants_json() -> bool:
    if request.path.startswith("/api/"):
        return True
    return request.accept_mimetypes.best_match(["text/html", "application/json"]) == (
        "application/json"
    )
