"""The question "How was it?". Its stars and its "Seen it" are the forms of `rate`."""

from flask import Blueprint, session
from werkzeug import Response

from ratefive.services.catalogue import films
from ratefive.services.ratings import viewings
from ratefive.web import forms, toasts
from ratefive.web.context import site, visitor

blueprint = Blueprint("viewings", __name__)


@blueprint.app_template_global()
def how_was_it() -> viewings.HowWasIt | None:
    """The page that follows a form keeps its film, or a second tap would rate the next one."""
    last = session.get("asked_about")
    question = viewings.question(site(), visitor(), last if toasts.is_waiting() else None)
    if (film_id := question.film.id if question else None) != last:
        session["asked_about"] = film_id
    return question


@blueprint.post("/films/<film_id>/not-watched")
def not_watched(film_id: str) -> Response:
    film, back = films.film(site(), forms.film_id(film_id)), forms.next_address()
    viewings.forget(site(), visitor(), film.id)
    toasts.leave(f"{film.title} can wait for another time.")
    return forms.go_to(back)
