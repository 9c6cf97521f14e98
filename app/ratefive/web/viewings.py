"""The question "How was it?". Its stars and its "Seen it" are the forms of `rate`."""

from flask import Blueprint
from werkzeug import Response

from ratefive.domain.films import Film
from ratefive.services.catalogue import films
from ratefive.services.ratings import viewings
from ratefive.web import forms, toasts
from ratefive.web.context import site, visitor

blueprint = Blueprint("viewings", __name__)


@blueprint.app_template_global()
def film_to_ask_about() -> Film | None:
    return viewings.to_ask_about(site(), visitor())


@blueprint.post("/films/<film_id>/not-watched")
def not_watched(film_id: str) -> Response:
    film, back = films.film(site(), forms.film_id(film_id)), forms.next_address()
    viewings.forget(site(), visitor(), film.id)
    toasts.leave(f"{film.title} can wait for another time.")
    return forms.go_to(back)
