"""The JSON API. Outside `me`, it stores nothing, and is open unless the site is members-only."""

from apiflask import APIBlueprint
from flask import request
from flask.blueprints import BlueprintSetupState
from werkzeug.exceptions import RequestEntityTooLarge

from ratefive.domain.entries import Answer, Kind
from ratefive.domain.errors import BadInputError
from ratefive.domain.profiles import Profile
from ratefive.services.catalogue import search
from ratefive.services.ratings import profiles
from ratefive.services.recommending import similar
from ratefive.services.recommending.turns import Turn
from ratefive.web.api import bearer, group_picks, me
from ratefive.web.api.film_lists import FilmLists
from ratefive.web.api.schemas import (
    ERROR,
    MOST_RATINGS,
    FilmOut,
    FilmsOut,
    PicksIn,
    PicksOut,
    SearchIn,
    SimilarIn,
)
from ratefive.web.context import site

MOST_VALUES = 10 * MOST_RATINGS

blueprint = APIBlueprint("api", __name__, url_prefix="/api/v1", tag="Films and picks")
group_picks.add_to(blueprint)
blueprint.register_blueprint(me.blueprint)


@blueprint.record_once
def set_up(state: BlueprintSetupState) -> None:
    state.app.config["SECURITY_SCHEMES"] = {bearer.SCHEME: {"type": "http", "scheme": "bearer"}}
    state.app.config.update(HTTP_ERROR_SCHEMA=ERROR, VALIDATION_ERROR_SCHEMA=ERROR)


@blueprint.before_request
def refuse_too_much() -> None:
    """Before it is validated, when each wrong value would cost a report of its own."""
    body = request.get_data()
    if request.content_length is None and len(body) == request.max_content_length:
        raise RequestEntityTooLarge  # werkzeug has cut it off there
    if sum(map(body.count, (b",", b"[", b"{"))) > MOST_VALUES:
        raise BadInputError(
            f"The body has more than {MOST_VALUES} values; name at most {MOST_RATINGS} films."
        )


@blueprint.errorhandler(RecursionError)
def nested_too_deeply(_error: RecursionError) -> tuple[dict[str, str], int]:
    return {"message": "The JSON is nested too deeply."}, 400


@blueprint.post("/picks")
@blueprint.input(PicksIn, arg_name="body")
@blueprint.output(PicksOut)
@blueprint.doc(responses=[400, 413, 415, 429, 503])
def post_picks(body: PicksIn) -> PicksOut:
    """Picks for these ratings

    The same picks as the page gives. Where a film is rated twice, the last rating counts.
    """
    lists = FilmLists(body.skip_unknown)
    answers = _answers(body, lists)
    profile = Profile(**body.profile.model_dump())
    profiles.check(site(), profile)
    found = PicksOut.of(site(), answers, body.count, body, profile)
    found.skipped = lists.skipped
    return found


def _answers(body: PicksIn, lists: FilmLists) -> dict[int, Answer]:
    answers: dict[int, Answer] = {}
    for kind in (Kind.UNSEEN, Kind.WATCHLIST, Kind.SEEN, Kind.DISMISSED):
        answers |= lists.marked(kind.value, getattr(body, kind), kind)
    return answers | lists.ratings("ratings", body.ratings)


@blueprint.get("/films")
@blueprint.input(SearchIn, location="query", arg_name="query")
@blueprint.output(FilmsOut)
@blueprint.doc(responses=[429, 503])
def search_films(query: SearchIn) -> FilmsOut:
    """Search by title, person, plot or mood, best match first"""
    found = search.find(site(), query.q, query.count, query.in_library)
    return FilmsOut(films=[FilmOut.of(site(), film) for film in found.films])


@blueprint.get("/films/<int:film_id>/similar")
@blueprint.input(SimilarIn, location="query", arg_name="query")
@blueprint.output(FilmsOut)
@blueprint.doc(responses=[429, 503])
def similar_films(film_id: int, query: SimilarIn) -> FilmsOut:
    """Similar titles, most alike first"""
    turn = Turn(query.more, query.less)
    alike = similar.similar_titles(site(), film_id, query.count, turn=turn, age=query.suits_age)
    return FilmsOut(films=[FilmOut.of(site(), film) for film in alike])
