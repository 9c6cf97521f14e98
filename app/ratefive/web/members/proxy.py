"""Signing in through a proxy's header, and the page that asks what the header can't say.

The header counts afresh in each request, and starts no session, so nothing outlasts it.
"""

from contextlib import suppress

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from ratefive.domain.errors import BadInputError, NotAllowedError, TooManyAttemptsError
from ratefive.services.accounts import proxy_members, throttle
from ratefive.web import forms
from ratefive.web.context import client_address, current, member, site
from ratefive.web.members import cookie
from ratefive.web.members.account import rating_count
from ratefive.web.middleware import proxies
from ratefive.web.middleware.errors import status_for

blueprint = Blueprint("proxy", __name__, url_prefix="/welcome")
blueprint.add_app_template_global(cookie.proxy_name)
blueprint.add_app_template_global(cookie.is_signed_in_by_proxy)


def recognise(*, may_enrol: bool) -> None:
    """Leaves them unrecognised if there is something to ask them first."""
    name = None
    try:
        name = proxies.signed_in_name(site().settings)
    finally:  # a header that is refused signs nobody in, like one that is missing
        cookie.note_proxy_name(name)
    if not name or not cookie.awaits_proxy_member() or cookie.has_guest_data():
        return
    current().member = proxy_members.find(site(), name)
    # Where a member has been signed in, a new name is likely to be theirs.
    if not member() and may_enrol and not cookie.members_aside():
        with suppress(BadInputError, NotAllowedError):  # taken, too long, or sign-up is closed
            proxy_members.enter(site(), name, name)
            current().member = proxy_members.find(site(), name)
            flash("Your account is ready. If you had one here already, see Account.", "success")


@blueprint.get("")
def page(problem: Exception | None = None) -> str:
    name = _name()
    return render_template(
        "members/welcome.html",
        known=proxy_members.find(site(), name),
        is_taken=proxy_members.is_taken(site(), name),
        last_member=next(iter(cookie.members_aside()), None),
        has_guest_data=cookie.has_guest_data(),
        rating_count=rating_count(),
        problem=problem,
    )


@blueprint.post("")
def enter() -> ResponseReturnValue:
    back = forms.next_address()
    try:
        guest = cookie.guest_to_keep()
        if "name" in request.form:
            throttle.count_sign_up(site(), client_address())
        proxy_members.enter(site(), _name(), request.form.get("name", _name()), guest)
    except (BadInputError, TooManyAttemptsError) as error:
        return page(error), status_for(error)
    return _signed_in(guest, back)


@blueprint.post("/join")
def join() -> ResponseReturnValue:
    name, password = request.form.get("name", ""), request.form.get("password", "")
    back = forms.next_address()
    try:
        guest = cookie.guest_to_keep()
        proxy_members.join(site(), _name(), name, password, client_address(), guest)
    except (BadInputError, TooManyAttemptsError) as error:
        return page(error), status_for(error)
    return _signed_in(guest, back)


@blueprint.post("/guest")
def stay_guest() -> Response:
    _name()
    cookie.pause_proxy()
    return forms.go_to(forms.next_address())


def _name() -> str:
    if name := cookie.proxy_name():
        return name
    raise NotAllowedError("No sign-in service has said who you are.")


def _signed_in(guest: str | None, back: str) -> Response:
    if not guest:
        cookie.step_aside()
    cookie.hand_over()
    cookie.become_proxy_member()
    if signed_in := proxy_members.find(site(), _name()):
        cookie.forget_name(signed_in.name)
    kept = " What you said on this device is now in your account." if guest else ""
    flash(f"You’re signed in.{kept}", "success")
    return forms.go_to(back)
