"""The site and the visitor of the request in hand."""

from ipaddress import IPv6Address, IPv6Network, ip_address

from flask import current_app, g, request, session

from ratefive.services.accounts.accounts import Member
from ratefive.services.ratings.entries import new_visitor_key
from ratefive.services.site import Site

HOUSEHOLD_PREFIX = 64  # with IPv6, one household can use any address in its network


def site() -> Site:
    current: Site = current_app.extensions["site"]
    return current


def member() -> Member | None:
    """Who is signed in. `members.door` has looked them up before any view runs."""
    current: Member | None = g.get("member")
    return current


def visitor() -> str:
    """The visitor's key. It is made before the first rating, so two sent at once share it."""
    if current := member():
        return current.key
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
