"""Getting newer films and descriptions, and choosing whether to show posters."""

from http import HTTPStatus

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ratefive.errors import BusyError
from ratefive.services.catalogue.releases import Release
from ratefive.services.enriching import posters, updates
from ratefive.services.enriching.coverage import coverage
from ratefive.web.admin.jobs import start_job
from ratefive.web.context import site

blueprint = Blueprint("descriptions", __name__)


@blueprint.app_template_global()
def release_to_get() -> Release | None:
    return updates.RELEASE if updates.needs_release(site()) else None


@blueprint.app_template_global()
def has_contact() -> bool:
    return bool(site().settings.contact)


@blueprint.get("/descriptions")
def page() -> str:
    return render_template("admin/descriptions.html", coverage=coverage(site()))


@blueprint.post("/update")
def update() -> ResponseReturnValue:
    try:
        updates.start(site())
    except BusyError as error:
        flash(str(error), "error")
    return redirect(url_for("admin.model.page"), HTTPStatus.SEE_OTHER)


@blueprint.post("/descriptions/fetch")
def fetch() -> ResponseReturnValue:
    return start_job("enrich", list, page)


@blueprint.post("/descriptions/posters")
def choose_posters() -> ResponseReturnValue:
    shown = request.form.get("posters") == "on"
    posters.show(site(), shown)
    flash("Real posters are on." if shown else "Real posters are off.", "success")
    return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)
