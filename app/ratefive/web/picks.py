"""The picks page."""

from flask import Blueprint, render_template

from ratefive.services.recommending import picks, similar
from ratefive.services.visitors import entries
from ratefive.web import places
from ratefive.web.context import site, visitor

blueprint = Blueprint("picks", __name__)

PICKS = 5
FILMS_IN_A_ROW = 6


@blueprint.get("/picks")
def page() -> str:
    answers = entries.current(site(), visitor())
    chosen = picks.picks(site(), answers, PICKS, keeping=places.showing(PICKS))
    picked = [pick.film for pick in chosen]
    return render_template(
        "picks.html",
        picks=chosen,
        wanted=PICKS,
        rows=similar.more_like_favourites(
            site(), answers, FILMS_IN_A_ROW, without=(film.id for film in picked)
        ),
        answers=answers,
        rating_count=entries.rating_count(answers),
        here=places.address("picks.page", picked),
    )
