"""The Backups page."""

from http import HTTPStatus

from flask import Blueprint, Response, flash, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from ratefive.domain.errors import RateFiveError
from ratefive.services.backups import backups
from ratefive.web.context import site

blueprint = Blueprint("backups", __name__, url_prefix="/backups")


@blueprint.get("")
def page() -> str:
    return render_template(
        "admin/backups.html", backups=backups.kept(site()), is_overdue=backups.is_overdue(site())
    )


@blueprint.post("")
def back_up() -> ResponseReturnValue:
    try:
        backups.back_up_now(site())
        flash("The backup is made. Download it below.", "success")
    except RateFiveError as error:
        flash(str(error), "error")
    return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)


@blueprint.get("/<name>")
def download(name: str) -> Response:
    response = send_file(backups.named(site(), name).path.absolute(), as_attachment=True)
    response.headers["Cache-Control"] = "no-store"
    return response
