"""A director's, writer's or actor's films, ranked for the visitor."""

from functools import partial

from flask import Blueprint, render_template, url_for

from ratefive.services.catalogue import people
from ratefive.services.ratings import entries, profiles
from ratefive.web import forms
from ratefive.web.context import site, visitor

blueprint = Blueprint("people", __name__)


@blueprint.get("/people/<path:name>")
def person(name: str) -> str:
    number = forms.page_number()
    answers = entries.answers(site(), visitor())
    page = people.page(site(), name, answers, profiles.for_picks(site(), visitor()), number)
    address = partial(url_for, ".person", name=page.name)
    return render_template(
        "person.html", page=page, answers=answers, address=address, here=address(page=page.number)
    )
