"""The Account page: signing up, a new password, an age limit, and deleting everything."""

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ratefive.domain.ages import AGE_LIMITS
from ratefive.domain.errors import BadInputError, NotAllowedError, TooManyAttemptsError
from ratefive.services.accounts import accounts, age_limits
from ratefive.services.imports import held_files
from ratefive.services.ratings import entries
from ratefive.web import forms
from ratefive.web.context import client_address, member, require_member, site, visitor
from ratefive.web.members import cookie
from ratefive.web.middleware.errors import status_for
from ratefive.web.templating.nouns import worded

blueprint = Blueprint("account", __name__, url_prefix="/account")


def rating_count() -> int:
    return entries.count_of(site(), visitor())


@blueprint.app_template_global()
def age_limit() -> int | None:
    return site().age_limit


@blueprint.app_template_global()
def can_set_age() -> bool:
    return site().age_limit is not None or age_limits.can_be_set(site())


@blueprint.get("")
def page(problem: Exception | None = None) -> str:
    return render_template(
        "members/account.html",
        rating_count=rating_count(),
        has_guest_data=cookie.has_guest_data(),
        problem=problem,
        AGE_LIMITS=AGE_LIMITS,
    )


@blueprint.post("/sign-up")
def sign_up() -> ResponseReturnValue:
    if member():
        raise NotAllowedError("You have an account already; sign out to make another.")
    name, password = request.form.get("name", ""), request.form.get("password", "")
    try:
        cookie.keep_session(accounts.sign_up(site(), visitor(), name, password, client_address()))
    except (BadInputError, TooManyAttemptsError) as error:
        return page(error), status_for(error)
    flash("Your account is ready. Sign in on any device to find your ratings there.", "success")
    return forms.go_to(url_for(".page"))


@blueprint.post("/password")
def change_password() -> ResponseReturnValue:
    current = require_member("Sign in first to change your password.")
    old, new = request.form.get("password", ""), request.form.get("new_password", "")
    try:
        client, proxy_name = client_address(), cookie.proxy_name()
        cookie.keep_session(accounts.change_password(site(), current, old, new, client, proxy_name))
    except (BadInputError, TooManyAttemptsError) as error:
        return page(error), status_for(error)
    flash("Your password is changed, and your other devices are signed out.", "success")
    return forms.go_to(url_for(".page"))


@blueprint.post("/age")
def set_age() -> ResponseReturnValue:
    given = request.form["age"].strip()
    age = forms.whole_number(given, "age") if given else None
    age_limits.save(site(), visitor(), age)
    news = "{nouns} for any age" if age is None else f"only {{nouns}} that suit age {age}"
    flash(worded(f"From now on you’ll see {news}."), "success")
    return forms.go_to(url_for(".page"))


@blueprint.get("/delete")
def confirm_delete(problem: Exception | None = None) -> str:
    return render_template(
        "members/delete.html", holdings=entries.holdings(site(), visitor()), problem=problem
    )


@blueprint.post("/delete")
def delete() -> ResponseReturnValue:
    if current := member():
        try:
            password = request.form.get("password", "")
            accounts.delete_account(site(), current, password, client_address())
        except (BadInputError, TooManyAttemptsError) as error:
            return confirm_delete(error), status_for(error)
        cookie.forget_name(current.name)
    else:
        accounts.delete_guest(site(), visitor())
    held_files.release(site(), visitor())
    cookie.leave()
    flash("Everything that this site held about you is deleted.", "success")
    return forms.go_to(url_for("rate.page"))
