"""Someone else: taking turns at one device."""

from flask import Blueprint, flash, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from ratefive.domain.errors import BadInputError, NotFoundError
from ratefive.services.ratings import entries
from ratefive.web import forms
from ratefive.web.context import site
from ratefive.web.members import cookie
from ratefive.web.middleware.errors import status_for

blueprint = Blueprint("sharing", __name__, url_prefix="/someone-else")


@blueprint.get("")
def page(problem: Exception | None = None) -> str:
    return render_template(
        "members/someone_else.html",
        guests=[(label, entries.count_of(site(), key)) for key, label in cookie.guests_aside()],
        names=cookie.members_aside(),
        has_guest_data=cookie.has_guest_data(),
        label=request.form.get("label", session.get("label", "")),
        problem=problem,
    )


@blueprint.post("")
def switch() -> ResponseReturnValue:
    try:
        return _to_guest_aside() if "guest" in request.form else _to_newcomer()
    except BadInputError as error:
        return page(error), status_for(error)


def _to_guest_aside() -> Response:
    # Labels may repeat and places may shift, so the button names both. A key is never on a page.
    aside = {f"{place} {each[1]}": each for place, each in enumerate(cookie.guests_aside())}
    if request.form["guest"] not in aside:
        raise NotFoundError("The list of guests has changed; go back and reload it.")
    key, label = aside[request.form["guest"]]
    _make_way()
    cookie.become_guest(key, label)
    flash(f"Welcome back, {label}.", "success")
    return forms.go_to(url_for("rate.page"))


def _to_newcomer() -> Response:
    """A new guest, or a member who has yet to give their password."""
    cookie.check_room_aside()
    _make_way()
    cookie.leave()
    if "member" in request.form:
        name = request.form["member"] or None
        return forms.go_to(url_for("members.signing.sign_in_page", name=name))
    flash("Your turn. Everyone else’s ratings are kept: see Account.", "success")
    return forms.go_to(url_for("rate.page"))


def _make_way() -> None:
    cookie.step_aside(request.form.get("label", ""))
    cookie.hand_over()
