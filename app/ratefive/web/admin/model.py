"""The retrain page: what the site holds, training, and the snapshots so far."""

from http import HTTPStatus

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ratefive.domain.errors import BadInputError
from ratefive.services.datasets.overview import overview
from ratefive.services.jobs.options import as_arguments
from ratefive.services.training import kept_settings, options, snapshots
from ratefive.web.admin import quality_charts
from ratefive.web.admin.jobs import start_job
from ratefive.web.context import site
from ratefive.web.middleware.errors import status_for

blueprint = Blueprint("model", __name__)


@blueprint.get("/")
def page() -> str:
    history = snapshots.history(site())
    return render_template(
        "admin/model.html",
        overview=overview(site()),
        snapshots=history,
        charts=quality_charts.over_snapshots(history),
        options=options.OPTIONS,
        kept=kept_settings.in_force(site()),
    )


@blueprint.post("/retrain")
def retrain() -> ResponseReturnValue:
    return start_job("train", lambda: as_arguments(options.OPTIONS, request.form), page)


@blueprint.post("/snapshots/<int:number>/serve")
def serve(number: int) -> ResponseReturnValue:
    try:
        snapshots.put_in_service(site(), number)
    except BadInputError as error:
        flash(str(error), "error")
        return page(), status_for(error)
    flash(f"Snapshot {number} is in service.", "success")
    return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)
