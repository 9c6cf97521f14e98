"""Getting newer films and descriptions, and choosing what Wikimedia is asked for."""

from http import HTTPStatus

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ratefive.domain.errors import BadInputError, BusyError
from ratefive.services.datasets import uploads
from ratefive.services.datasets.releases import Release
from ratefive.services.enriching import long_tail, preferences, updates
from ratefive.services.jobs import runner
from ratefive.web.admin import uploading
from ratefive.web.admin.jobs import start_job
from ratefive.web.context import site
from ratefive.web.middleware.errors import status_for

blueprint = Blueprint("descriptions", __name__)
blueprint.url_value_preprocessor(uploading.make_room)


@blueprint.app_template_global()
def release_to_get() -> Release | None:
    return updates.RELEASE if updates.needs_release(site()) else None


@blueprint.app_template_global()
def has_contact() -> bool:
    return bool(preferences.contact(site()))


@blueprint.get("/descriptions")
def page() -> str:
    return render_template(
        "admin/descriptions.html",
        coverage=updates.coverage(site()),
        most_bytes=uploads.MOST_BYTES,
        is_describing=long_tail.is_wanted(site()),
        describing=runner.status(site(), runner.Lane.DESCRIBE),
        is_weekly=preferences.is_weekly(site()),
        allows_look_ups=preferences.allows_look_ups(site()),
        contact=request.form.get("contact", preferences.contact(site()) or ""),
        is_contact_fixed=bool(site().settings.contact),
    )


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


@blueprint.post("/descriptions/stop")
def stop_describing() -> ResponseReturnValue:
    long_tail.set_wanted(site(), False)
    flash("Describing has stopped. The next update goes on with it.", "success")
    return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)


@blueprint.post("/descriptions/choices")
def choose() -> ResponseReturnValue:
    try:
        if "contact" in request.form:
            preferences.set_contact(site(), request.form["contact"])
    except BadInputError as error:
        flash(f"{error} Nothing was saved.", "error")
        return page(), status_for(error)
    preferences.allow_look_ups(site(), "look_ups" in request.form)
    preferences.set_weekly(site(), "weekly" in request.form)
    flash("Your choices are saved.", "success")
    return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)


@blueprint.post("/descriptions/files")
def upload() -> ResponseReturnValue:
    chosen = [file for file in request.files.getlist("files") if file]
    streams = {uploading.safe_name(file): file.stream for file in chosen}
    try:
        if not chosen or len(streams) < len(chosen):
            raise BadInputError("Choose one or more of Kaggle's files, with different names.")
        with uploads.saved(site(), streams) as folder:
            runner.start(site(), "enrich", *(str(folder / name) for name in streams))
    except (BadInputError, BusyError) as error:
        flash(str(error), "error")
        return page(), status_for(error)
    return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)


@blueprint.post("/descriptions/posters")
def choose_posters() -> ResponseReturnValue:
    shown = request.form.get("posters") == "on"
    preferences.show_posters(site(), shown)
    flash("Real posters are on." if shown else "Real posters are off.", "success")
    return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)
