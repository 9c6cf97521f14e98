"""The retrain page: what the site holds, training, and the snapshots so far."""

from http import HTTPStatus

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ratefive.errors import BadInputError, BusyError
from ratefive.services.modelling import options, snapshots
from ratefive.services.operations import jobs
from ratefive.services.operations.overview import overview
from ratefive.web.admin import quality_charts
from ratefive.web.context import site
from ratefive.web.errors import status_for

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
    )


@blueprint.post("/retrain")
def retrain() -> ResponseReturnValue:
    try:
        jobs.start(site(), "train", *options.as_arguments(options.parse_options(request.form)))
    except (BadInputError, BusyError) as error:
        flash(str(error), "error")
        return page(), status_for(error)
    return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)


@blueprint.post("/snapshots/<int:number>/serve")
def serve(number: int) -> ResponseReturnValue:
    snapshots.put_in_service(site(), number)
    flash(f"Snapshot {number} is in service.", "success")
    return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)
