"""The Explore pages: the `explore` job's results, and what is the visitor's own."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ratefive.domain.entries import Answers
from ratefive.domain.profiles import Profile
from ratefive.services.catalogue.films import films_in_order
from ratefive.services.enriching.publishing import serving_snapshot
from ratefive.services.exploring import film_map, results, shelves, taste
from ratefive.services.exploring.results import Exploration
from ratefive.services.jobs import runner
from ratefive.services.ratings import entries, profiles
from ratefive.web import forms
from ratefive.web.context import site, visitor
from ratefive.web.explore import data_charts, map_chart, taste_charts
from ratefive.web.steering import library_argument, library_choice

blueprint = Blueprint("explore", __name__, url_prefix="/explore")

FILMS_ON_SHOW = 6
DISAGREEMENTS = 6
BEST_FILMS = 15


def _once_explored(view: Callable[..., str]) -> Callable[..., ResponseReturnValue]:
    @wraps(view)
    def with_results(**arguments: Any) -> ResponseReturnValue:
        if explored := results.current(site()):
            return view(explored, **arguments)
        job, is_due = runner.status(site(), runner.Lane.EXPLORE), serving_snapshot(site())
        return render_template("explore/waiting.html", job=job, is_due=is_due)

    return with_results


def _answers_and_profile() -> tuple[Answers, Profile]:
    return entries.answers(site(), visitor()), profiles.for_picks(site(), visitor())


@blueprint.get("")
@_once_explored
def map_page(explored: Exploration) -> str:
    text, genre, film_id = (request.args.get(name, "").strip() for name in ("q", "genre", "film"))
    wanted = forms.film_id(film_id) if film_id else None
    if text:
        wanted = film_map.find(site(), text)
    view = film_map.view(site(), explored, *_answers_and_profile(), wanted)
    chart = view and map_chart.chart(view, genre)
    return render_template("explore/map.html", view=view, chart=chart, text=text, genre=genre)


@blueprint.get("/shelves")
@_once_explored
def shelves_page(explored: Exploration) -> str:
    in_library = library_choice(request.args)
    return render_template(
        "explore/shelves.html",
        shelves=shelves.shelves(
            site(), explored, *_answers_and_profile(), FILMS_ON_SHOW, in_library
        ),
        in_library=in_library,
        link=partial(url_for, in_library=library_argument(in_library)),
        address=partial(url_for, ".shelves_page"),
        is_personal=entries.count_for_picks(site(), visitor(), most=1),
    )


@blueprint.get("/shelves/<int:number>")
@_once_explored
def shelf_page(explored: Exploration, number: int) -> str:
    wanted = forms.page_number()
    in_library = library_choice(request.args)
    shelf, page = shelves.shelf(
        site(), explored, *_answers_and_profile(), number, wanted, in_library
    )
    link = partial(url_for, in_library=library_argument(in_library))
    address = partial(link, ".shelf_page", number=number)
    return render_template(
        "explore/shelf.html",
        shelf=shelf,
        page=page,
        in_library=in_library,
        link=link,
        address=address,
    )


@blueprint.get("/taste")
@_once_explored
def taste_page(explored: Exploration) -> str:
    own = taste.taste(site(), explored, entries.answers(site(), visitor()))
    return render_template(
        "explore/taste.html",
        taste=own,
        charts=taste_charts.charts(own, explored.stats) if own else [],
        DISAGREEMENTS=DISAGREEMENTS,
    )


@blueprint.get("/data")
@_once_explored
def data_page(explored: Exploration) -> str:
    best = films_in_order(site(), explored.best_ids(site(), BEST_FILMS))
    return render_template(
        "explore/data.html",
        explored=explored,
        charts=data_charts.of_films(explored, best),
        people_charts=data_charts.of_people(explored.stats),
    )
