"""Search, looking up a film that it lacks, and a film's own page."""

from dataclasses import replace
from functools import partial

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ratefive.domain.errors import RateFiveError, StorageError
from ratefive.services.catalogue import films
from ratefive.services.catalogue.search import find
from ratefive.services.enriching import look_ups, remedies
from ratefive.services.exploring import film_map, pairs, results
from ratefive.services.ratings import entries, profiles
from ratefive.services.recommending import reasons, similar
from ratefive.services.recommending.turns import Turn
from ratefive.web import forms
from ratefive.web.context import client_address, site, visitor
from ratefive.web.middleware.errors import status_for
from ratefive.web.steering import library_argument, library_choice

blueprint = Blueprint("films", __name__)

RESULTS = 20
SUGGESTIONS = 5
FILMS_IN_A_ROW = 6


@blueprint.get("/search")
def search() -> str:
    text, in_library = _search_text(), library_choice(request.args)
    found = _looked_up_first(find(site(), text, RESULTS, in_library))
    is_narrowed = site().age_limit is not None or in_library is not None
    if text and not found.close and not is_narrowed:  # or the film may well be here
        look_ups.note_failed_search(site(), text, client_address())
    return _render_search("search.html", found)


@blueprint.post("/search/look-up")
def look_up() -> ResponseReturnValue:
    text = _search_text()
    try:
        found = look_ups.look_up(site(), text, client_address())
    except StorageError:  # its message is not for visitors
        raise
    except RateFiveError as error:
        known = find(site(), text, RESULTS)
        flash(str(error), "error")
        return _render_search("search.html", known), status_for(error)
    if offered := list(filter(site().offers, found)):
        flash(f"Found on Wikidata: {', '.join(film.title for film in offered)}.", "success")
    elif found:
        flash("What Wikidata has isn’t known to suit the age that you set.", "error")
    else:
        flash("Wikidata has no film of that name to add. Try its exact or original title.", "error")
    film_ids = forms.joined(film.id for film in offered)
    return forms.go_to(url_for(".search", q=text, looked_up=film_ids))


@blueprint.get("/search/suggestions")
def suggestions() -> str:
    """The fragment that the script shows under the search box."""
    return _render_search("parts/suggestions.html", find(site(), _search_text(), SUGGESTIONS))


@blueprint.get("/films/<film_id>")
def page(film_id: str) -> str:
    film = films.film(site(), forms.film_id(film_id))
    if not site().offers(film):
        return render_template("unsuitable.html", film=film)
    explored = results.current(site())
    turn = Turn(request.args.get("more") or None, request.args.get("less") or None)
    alike = similar.similar_titles(site(), film.id, FILMS_IN_A_ROW, turn=turn)
    answers = entries.answers(site(), visitor())
    return render_template(
        "film.html",
        film=film,
        entry=answers.get(film.id),
        forecast=reasons.forecast(site(), answers, film, profiles.for_picks(site(), visitor())),
        crowd=films.crowd(site(), film.id),
        moods=similar.moods_of(site(), film.id),
        similar=alike,
        turn=turn,
        turns=similar.turns_for(site(), film.id),
        fans_loved=pairs.fans_loved(site(), explored, film, FILMS_IN_A_ROW, shown=alike),
        is_on_the_map=explored and film_map.has_a_place(site(), explored, film),
        here=url_for("films.page", film_id=film.id, more=turn.more, less=turn.less),
    )


@blueprint.app_template_global()
def remedies_for_missing_films() -> remedies.Remedies:
    return remedies.available(site())


def _search_text() -> str:
    return request.args.get("q", "").strip()


def _looked_up_first(found: films.SearchResult) -> films.SearchResult:
    """A large catalogue's index takes a moment to include the films that a look-up added."""
    film_ids = forms.film_ids(request.args.get("looked_up", ""))[:RESULTS]
    if not film_ids:
        return found
    looked_up = [films.film(site(), film_id) for film_id in film_ids]
    others = [film for film in found.films if found.close and film.id not in film_ids]
    return replace(found, films=[*filter(site().offers, looked_up), *others], close=True)


def _render_search(template: str, found: films.SearchResult) -> str:
    text, in_library = _search_text(), library_choice(request.args)
    address = partial(url_for, "films.search", q=text, in_library=library_argument(in_library))
    return render_template(
        template,
        search_text=text,
        found=found,
        answers=entries.answers(site(), visitor(), (film.id for film in found.films)),
        in_library=in_library,
        address=address,
        here=address(looked_up=request.args.get("looked_up")),
    )
