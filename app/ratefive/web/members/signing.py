"""Signing in and out."""

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from ratefive.domain.errors import BadInputError, TooManyAttemptsError
from ratefive.services.accounts import accounts
from ratefive.web import forms
from ratefive.web.context import client_address, member, site
from ratefive.web.members import cookie
from ratefive.web.members.account import rating_count
from ratefive.web.middleware.errors import status_for

blueprint = Blueprint("signing", __name__)


@blueprint.get("/sign-in")
def sign_in_page(problem: Exception | None = None) -> str:
    return render_template(
        "members/sign_in.html",
        has_guest_data=cookie.has_guest_data(),
        rating_count=rating_count(),
        problem=problem,
    )


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    name, password = request.form.get("name", ""), request.form.get("password", "")
    back = forms.next_address()
    try:
        guest = cookie.guest_to_keep()
        token = accounts.sign_in(site(), name, password, client_address(), guest)
    except (BadInputError, TooManyAttemptsError) as error:
        return sign_in_page(error), status_for(error)
    if not guest:
        cookie.step_aside()
    cookie.hand_over()
    cookie.become_member(token)
    kept = " What you said on this device is now in your account." if guest else ""
    flash(f"You’re signed in.{kept}", "success")
    return forms.go_to(back)


@blueprint.post("/sign-out")
def sign_out() -> Response:
    if current := member():  # a guest would lose the only key to their ratings
        cookie.forget_name(current.name)
        by_proxy = cookie.is_signed_in_by_proxy()
        cookie.hand_over()
        cookie.leave()
        flash("You’re signed out. Your ratings are safe in your account.", "success")
        if by_proxy:
            flash("Sign out of your sign-in service too, or anyone here can go back in.", "success")
    return forms.go_to(url_for("rate.page"))
