"""The first run: whoever has the link that `serve` printed sets the admin's password.

The token lives only in the server's memory, so no file or backup holds it, and a restart ends it.
"""

import hmac
from http import HTTPStatus

from flask import (
    Blueprint,
    current_app,
    flash,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue

from ratefive.domain.errors import BadInputError
from ratefive.services.accounts import admin_access, passwords
from ratefive.services.accounts.passwords import token_hash
from ratefive.services.catalogue.films import item_noun
from ratefive.services.enriching import preferences
from ratefive.web.context import site
from ratefive.web.middleware.errors import status_for

blueprint = Blueprint("setup", __name__)


@blueprint.get("/setup")
def page() -> ResponseReturnValue:
    if "token" in request.args:
        return _follow_link(request.args["token"])
    if not _may_set_up():
        is_admin = admin_access.is_valid(site(), session.get("admin", ""))
        return redirect(url_for("admin.model.page" if is_admin else "admin.access.sign_in"))
    return _render_form()


@blueprint.post("/setup")
def finish() -> ResponseReturnValue:
    if not _may_set_up():
        if admin_access.has_password(site()):
            page, refusal = "admin/sign_in.html", "A password has been set already; sign in."
        else:
            page, refusal = "admin/shut.html", "Open the newest set-up link first."
        return render_template(page, error=refusal), HTTPStatus.FORBIDDEN
    try:
        preferences.checked_contact(request.form.get("contact", ""))
        session["admin"] = admin_access.set_first_password(site(), request.form.get("password", ""))
    except BadInputError as error:
        return _render_form(error), status_for(error)
    del session["setup"]
    flash("The password is set, and you are signed in.", "success")
    if item_noun(site()) == "film":
        _keep_choices()
    return redirect(url_for("admin.model.page"), HTTPStatus.SEE_OTHER)


def _follow_link(token: str) -> ResponseReturnValue:
    """Always redirects, so that the token is in no page's address, and so in no Referer."""
    if _opens_setup(digest := token_hash(token)):
        session["setup"] = digest
    elif not admin_access.has_password(site()):
        flash("That link is incomplete, or from before the site was restarted.", "error")
    return redirect(url_for(".page"))


def _may_set_up() -> bool:
    return _opens_setup(session.get("setup", ""))


def _opens_setup(digest: str) -> bool:
    token = current_app.config.get("SETUP_TOKEN")
    if not token or admin_access.has_password(site()):
        return False
    return hmac.compare_digest(digest, token_hash(token))


def _render_form(error: BadInputError | None = None) -> str:
    return render_template(
        "admin/setup.html",
        error=error,
        shortest=passwords.SHORTEST_PASSWORD,
        contact=request.form.get("contact", preferences.contact(site()) or ""),
        is_contact_fixed=bool(site().settings.contact),
    )


def _keep_choices() -> None:
    preferences.set_contact(site(), request.form.get("contact", ""))
    preferences.allow_look_ups(site(), "look_ups" in request.form)
    preferences.set_weekly(site(), "weekly" in request.form)
    if "update" in request.form:
        preferences.ask_for_update(site())
        flash("The update starts as soon as the site is ready and no other job runs.", "success")
