"""The picks page. Its address holds all the steering, so links and the back button work."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from flask import Blueprint, render_template, request, session, url_for

from ratefive.domain.entries import Answers
from ratefive.services.ratings import entries, profiles
from ratefive.services.recommending import picks, similar, weeks
from ratefive.services.recommending.steering import (
    MOST_PASSED_OVER,
    Steering,
    choices,
    gaps_in_catalogue,
    held_back_by,
    watchlist,
)
from ratefive.web import forms, slots
from ratefive.web.context import site, visitor
from ratefive.web.steering import for_visitor, in_use, library_argument, query, read

blueprint = Blueprint("picks", __name__)

PICKS_FOR_TONIGHT = 1  # whoever asks wants the choice made for them
FILMS_IN_A_ROW = 6
FAVOURITES = 3


@blueprint.get("/picks")
def page() -> str:
    steering = for_visitor(read(request.args))
    _remember_library_choice(steering)
    wanted = PICKS_FOR_TONIGHT if steering.from_watchlist else weeks.PICKS
    answers = entries.answers(site(), visitor())
    profile = profiles.for_picks(site(), visitor())
    showing, made_from = slots.showing(wanted), request.args.get("from")
    week = weeks.of_page(request.args.get("week"))
    if steering.from_watchlist:
        chosen = picks.picks(site(), answers, wanted, showing, steering, profile, made_from)
    else:
        chosen = weeks.five(site(), visitor(), week, answers, profile, steering, showing, made_from)
    picked = [pick.film.id for pick in chosen]
    asking = slots.showing(FAVOURITES, "asking")
    favourites = picks.favourites(site(), answers, FAVOURITES, steering, profile, picked, asking)
    asked = [film.id for film in favourites]
    few_left = len(picked) < wanted
    return render_template(
        "picks.html",
        picks=chosen,
        favourites=favourites,
        few_left=few_left,
        held_back=held_back_by(site(), answers, steering) if few_left else {},
        gaps=gaps_in_catalogue(site(), answers, steering) if few_left else None,
        rows=similar.more_like_favourites(site(), answers, FILMS_IN_A_ROW, without=picked + asked),
        answers=answers,
        from_profile=picks.start_from_profile(site(), answers, profile),
        rating_count=picks.rating_count(site(), answers),
        watchlist_count=len(watchlist(answers)),
        steering=steering,
        choices=choices(site()),
        controls=list(in_use(steering)),
        address=_address,
        library_address=partial(_choosing_library, steering),
        cleared=_address(Steering(in_library=steering.in_library)),
        week=week,
        is_last_week=week < weeks.current(),
        here=_address_showing(steering, week, picked, answers, asked),
        onward=None if few_left else _onward(steering, week, picked),
        back=_back(steering, week, wanted, answers),
        afresh=_address(steering.changed(passed_over=[])),
        tonight=_address(steering.changed(passed_over=[], from_watchlist=True)),
    )


@blueprint.app_template_global()
def picks_address() -> str:
    """For links to the picks, with the visitor's last choice of library."""
    return url_for("picks.page", in_library=session.get("in_library"))


def _remember_library_choice(steering: Steering) -> None:
    """An address that doesn't name it, such as a bookmark's, is no choice."""
    chosen = library_argument(steering.in_library)
    if "in_library" in request.args and chosen != session.get("in_library"):
        session["in_library"] = chosen


def _choosing_library(steering: Steering, in_library: int | None) -> str:
    others = query(steering.changed(in_library=None, passed_over=[]))
    return url_for("picks.page", **others, in_library="" if in_library is None else in_library)


def _address(steering: Steering, week: date | None = None) -> str:
    return url_for("picks.page", **query(steering), week=week)


def _address_showing(
    steering: Steering,
    week: date,
    shown: Sequence[int],
    answers: Answers,
    asked: Sequence[int] = (),
) -> str:
    made_from = picks.fingerprint(answers, shown) if shown else None
    places = {"asking": forms.joined(asked), "from": made_from, "week": week}
    return slots.address("picks.page", shown, **query(steering), **places)


def _onward(steering: Steering, week: date, picked: list[int]) -> str | None:
    passed_over = [*steering.passed_over, *picked]
    if len(passed_over) > MOST_PASSED_OVER:
        return None
    return _address(steering.changed(passed_over=passed_over), week)


def _back(steering: Steering, week: date, wanted: int, answers: Answers) -> str | None:
    """To the films that were passed over last, each in the place that it had."""
    earlier, last = steering.passed_over[:-wanted], steering.passed_over[-wanted:]
    if not last:
        return None
    return _address_showing(steering.changed(passed_over=earlier), week, last, answers)
