"""Signing the admin in and out."""

from http import HTTPStatus

from flask import Blueprint, abort, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from ratefive.domain.errors import BadInputError, TooManyAttemptsError
from ratefive.services.accounts import admin_access
from ratefive.web.context import client_address, site, wants_json
from ratefive.web.middleware.errors import status_for

blueprint = Blueprint("access", __name__)


def require_admin() -> ResponseReturnValue | None:
    if request.endpoint == "admin.access.sign_in" or request.blueprint == "admin.setup":
        return None
    if admin_access.is_valid(site(), session.get("admin", "")):
        return None
    refusal = "Only the admin can do that; sign in first."
    if wants_json():
        abort(HTTPStatus.FORBIDDEN, refusal)
    if request.method == "POST":
        page = "admin/sign_in.html" if admin_access.has_password(site()) else "admin/shut.html"
        return render_template(page, error=refusal), HTTPStatus.FORBIDDEN
    return redirect(url_for("admin.access.sign_in"))


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if not admin_access.has_password(site()):
        status = HTTPStatus.FORBIDDEN if request.method == "POST" else HTTPStatus.OK
        return render_template("admin/shut.html"), status
    if request.method != "POST":
        return render_template("admin/sign_in.html")
    try:
        password = request.form.get("password", "")
        session["admin"] = admin_access.sign_in(site(), password, client_address())
    except (BadInputError, TooManyAttemptsError) as error:
        return render_template("admin/sign_in.html", error=error), status_for(error)
    return redirect(url_for("admin.model.page"), HTTPStatus.SEE_OTHER)


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    admin_access.sign_out_everywhere(site())
    del session["admin"]
    return redirect(url_for("rate.page"), HTTPStatus.SEE_OTHER)
