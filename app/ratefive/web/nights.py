"""Movie night: its page, and the forms that start, join, steer, vote at, leave and end it."""

from collections.abc import Callable
from http import HTTPStatus
from urllib.parse import urlsplit

from flask import Blueprint, flash, jsonify, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from ratefive.domain.errors import BadInputError
from ratefive.services.accounts import names
from ratefive.services.nights import membership, programme, shortlist, voting
from ratefive.services.nights.programme import Invitation
from ratefive.services.ratings import entries
from ratefive.services.recommending.group_picks import MOST_PEOPLE
from ratefive.services.recommending.steering import choices
from ratefive.web import forms, steering, toasts
from ratefive.web.context import site, visitor, wants_json
from ratefive.web.templating.nouns import worded

blueprint = Blueprint("nights", __name__, url_prefix="/nights")

THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


@blueprint.context_processor
def limits() -> dict[str, int]:
    return {"LONGEST_NAME": names.LONGEST_NAME, "MOST_PEOPLE": MOST_PEOPLE}


@blueprint.app_template_global()
def my_nights() -> list[Invitation]:
    return programme.nights_of(site(), visitor())


def awaiting_address() -> str | None:
    """The night that the visitor joined last, to which their fifth rating leads."""
    return next((_address(night.token) for night in my_nights()), None)


@blueprint.get("")
def lobby(problem: str | None = None) -> str:
    return render_template("nights/lobby.html", problem=problem)


@blueprint.post("")
def start() -> ResponseReturnValue:
    try:
        token = membership.start(site(), visitor(), request.form.get("name", ""))
    except BadInputError as error:
        return lobby(str(error)), HTTPStatus.UNPROCESSABLE_ENTITY
    return forms.go_to(_address(token))


@blueprint.get("/<token>")
def page(token: str) -> str:
    showing = programme.programme(site(), visitor(), token)
    if showing is None:
        return _invitation_page(token)
    return render_template(
        "nights/night.html",
        token=token,
        programme=showing,
        choices=choices(site()),
        controls=[control.label for control in steering.in_use(showing.steering)],
        wanted=shortlist.PICKS,
        to_go=entries.ratings_to_go(site(), visitor()),
        link_is_local=urlsplit(request.host_url).hostname in THIS_COMPUTER,
        here=_address(token),
    )


@blueprint.get("/<token>/version")
def version(token: str) -> Response:
    return jsonify(version=programme.version(site(), visitor(), token))


@blueprint.post("/<token>/join")
def join(token: str) -> ResponseReturnValue:
    try:
        membership.join(site(), visitor(), token, request.form.get("name", ""))
    except BadInputError as error:
        return _invitation_page(token, str(error)), HTTPStatus.UNPROCESSABLE_ENTITY
    if not entries.ratings_to_go(site(), visitor()) or programme.is_decided(site(), token):
        return forms.go_to(_address(token))
    flash(worded("You’re in. Your fifth rating takes you back to the {night}."), "success")
    return forms.go_to(url_for("rate.page"))


@blueprint.post("/<token>/steer")
def steer(token: str) -> Response:
    membership.steer(site(), visitor(), token, steering.read(request.form))
    return forms.go_to(_address(token))


@blueprint.post("/<token>/vote")
def vote(token: str) -> ResponseReturnValue:
    return _at_the_vote(token, lambda: voting.vote(site(), visitor(), token, _film_id()))


@blueprint.post("/<token>/not-tonight")
def veto(token: str) -> ResponseReturnValue:
    def take_off() -> None:
        film = voting.veto(site(), visitor(), token, _film_id())
        undo = url_for("nights.put_back", token=token)
        toasts.leave(f"Not tonight: {film.title}", undo, film=str(film.id))

    return _at_the_vote(token, take_off)


@blueprint.post("/<token>/put-back")
def put_back(token: str) -> ResponseReturnValue:
    return _at_the_vote(token, lambda: voting.put_back(site(), visitor(), token, _film_id()))


@blueprint.post("/<token>/close-vote")
def close_vote(token: str) -> ResponseReturnValue:
    return _at_the_vote(token, lambda: voting.close(site(), visitor(), token))


@blueprint.post("/<token>/reopen-vote")
def reopen_vote(token: str) -> ResponseReturnValue:
    return _at_the_vote(token, lambda: voting.reopen(site(), visitor(), token))


@blueprint.post("/<token>/leave")
def leave(token: str) -> Response:
    membership.leave(site(), visitor(), token)
    flash(worded("You have left the {night}."), "success")
    return forms.go_to(url_for("nights.lobby"))


@blueprint.post("/<token>/seats/<seat_id>/remove")
def remove(token: str, seat_id: str) -> Response:
    name = membership.remove(site(), visitor(), token, forms.whole_number(seat_id, "seat id"))
    flash(f"You have removed {name}.", "success")
    return forms.go_to(_address(token))


@blueprint.post("/<token>/end")
def end(token: str) -> Response:
    membership.end(site(), visitor(), token)
    flash(worded("The {night} has ended, and its link shows nothing now."), "success")
    return forms.go_to(url_for("nights.lobby"))


def _at_the_vote(token: str, act: Callable[[], None]) -> ResponseReturnValue:
    """A refusal mostly means a stale page, so it comes with the night as it is now."""
    try:
        act()
    except BadInputError as error:
        if wants_json():
            raise
        flash(str(error), "error")
        return page(token), HTTPStatus.UNPROCESSABLE_ENTITY
    return forms.go_to(_address(token))


def _film_id() -> int:
    return forms.film_id(request.form.get("film", ""))


def _invitation_page(token: str, problem: str | None = None) -> str:
    return render_template(
        "nights/invitation.html",
        night=programme.invitation(site(), token),
        to_go=entries.ratings_to_go(site(), visitor()),
        problem=problem,
    )


def _address(token: str) -> str:
    return url_for("nights.page", token=token)
