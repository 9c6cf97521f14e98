"""The site and the visitor of the request in hand."""

from flask import current_app, request, session

from ratefive.services.site import Site
from ratefive.services.visitors.entries import new_visitor_key


def site() -> Site:
    current: Site = current_app.extensions["site"]
    return current


def visitor() -> str:
    """The visitor's key. It is made before the first rating, so two sent at once share it."""
    if "visitor" not in session:
        session["visitor"] = new_visitor_key()
    return str(session["visitor"])


def client_address() -> str:
    return request.remote_addr or "unknown"


def wants_json() -> bool:
    if request.path.startswith("/api/"):
        return True
    return request.accept_mimetypes.best_match(["text/html", "application/json"]) == (
        "application/json"
    )
