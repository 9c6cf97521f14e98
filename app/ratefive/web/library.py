"""A film in the visitor's library: the link that plays it, and its poster."""

import hmac
from http import HTTPStatus

from flask import Blueprint, redirect, request, session, url_for
from werkzeug import Response

from ratefive.domain.connections import MEDIA_SERVICES, ServiceError
from ratefive.domain.films import Film
from ratefive.services.accounts import newcomers
from ratefive.services.catalogue import films
from ratefive.services.connections import library, posters, watching
from ratefive.web import forms
from ratefive.web.context import client_address, site, visitor
from ratefive.web.worker import leave_slot

blueprint = Blueprint("library", __name__)

POSTER_LIFETIME = 7 * 24 * 3600  # seconds; a new poster has a new address


@blueprint.get("/films/<film_id>/play/<service>")
def play(film_id: str, service: str) -> Response:
    """A link rather than a form, because our policy lets no form lead to another host."""
    film = films.film(site(), forms.film_id(film_id))
    address = watching.play_address(site(), film, forms.choice(service, "server", MEDIA_SERVICES))
    if "prefetch" in request.headers.get("Sec-Purpose", request.headers.get("Purpose", "")):
        return Response(status=HTTPStatus.FORBIDDEN)  # so the browser asks again at a real tap
    is_theirs = hmac.compare_digest(request.args.get("tap", "").encode(), _proof(film).encode())
    if is_theirs and request.method == "GET":
        newcomers.count_if_stored(site(), visitor(), client_address())
        watching.note_play(site(), visitor(), film)
    return redirect(address, HTTPStatus.SEE_OTHER)


@blueprint.get("/films/<film_id>/poster")
def poster(film_id: str) -> Response:
    fetch = posters.fetching(site(), forms.film_id(film_id))
    is_current = request.args.get("v") == posters.version(site(), forms.film_id(film_id))
    site().database.release()
    leave_slot(request.environ)
    try:
        fetched = fetch()
    except ServiceError:
        return Response(status=HTTPStatus.NO_CONTENT)  # the drawn cover shows
    response = Response(fetched.data, mimetype=fetched.mimetype)
    if is_current:
        response.headers["Cache-Control"] = f"private, max-age={POSTER_LIFETIME}"
        # Only their own pages hold this address. `Vary: Cookie` would drop it at every rating.
        session.accessed = False
    return response


@blueprint.app_template_global()
def has_library() -> bool:
    return library.has_library(site())


@blueprint.app_template_global()
def is_in_library(film: Film) -> bool:
    return film.id in (library.view(site()).library or ())


@blueprint.app_template_global()
def library_poster(film: Film) -> str | None:
    version = posters.version(site(), film.id)
    return version and url_for("library.poster", film_id=film.id, v=version)


@blueprint.app_template_global()
def ways_to_watch(film: Film) -> dict[str, str]:
    """Addresses by label."""
    if address := watching.request_address(site(), film):
        return {"Request": address}
    services = watching.servers_having(site(), film)
    return {
        f"Play on {each.capitalize()}" if len(services) > 1 else "Play": url_for(
            "library.play", film_id=film.id, service=each, tap=_proof(film)
        )
        for each in services
    }


def _proof(film: Film) -> str:
    """Shows that a Play link came from the visitor's own page. Only then is it noted."""
    return site().sign(f"play {film.id} {visitor()}").hex()[:16]
