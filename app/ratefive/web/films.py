"""Search, and a film's own page."""

from flask import Blueprint, render_template, request, url_for

from ratefive.services.catalogue import films
from ratefive.services.exploring import pairs, results
from ratefive.services.ratings import entries
from ratefive.services.recommending import similar
from ratefive.web import forms
from ratefive.web.context import site, visitor

blueprint = Blueprint("films", __name__)

RESULTS = 20
SUGGESTIONS = 5
SIMILAR_TITLES = 12


@blueprint.get("/search")
def search() -> str:
    return _render_search("search.html", RESULTS)


@blueprint.get("/search/suggestions")
def suggestions() -> str:
    """The fragment that the script shows under the search box."""
    return _render_search("parts/suggestions.html", SUGGESTIONS)


@blueprint.get("/films/<film_id>")
def page(film_id: str) -> str:
    film = films.film(site(), forms.film_id(film_id))
    explored = results.current(site())
    return render_template(
        "film.html",
        film=film,
        entry=entries.answers(site(), visitor(), [film.id]).get(film.id),
        crowd=films.crowd(site(), film.id),
        similar=similar.similar_titles(site(), film.id, SIMILAR_TITLES),
        also_loved=pairs.also_loved(site(), explored, film.id) if explored else [],
        rated_alike=pairs.rated_alike(site(), explored, film.id) if explored else [],
        is_on_the_map=explored and explored.film_map and not film.unrated,
        here=url_for("films.page", film_id=film.id),
    )


def _render_search(template: str, count: int) -> str:
    text = request.args.get("q", "").strip()
    found = films.search(site(), text, count)
    return render_template(
        template,
        search_text=text,
        found=found,
        answers=entries.answers(site(), visitor(), (film.id for film in found.films)),
        here=url_for("films.search", q=text),
    )
