"""The admin's view of the catalogue: how facts go with stars, and other ways to make shelves."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ratefive.services.exploring import results
from ratefive.services.jobs import runner
from ratefive.web.admin import catalogue_charts
from ratefive.web.admin.jobs import start_job
from ratefive.web.context import site

blueprint = Blueprint("catalogue", __name__, url_prefix="/catalogue")


@blueprint.get("")
def page() -> str:
    explored, report = results.current(site()), results.CLUSTER_REPORTS.latest(site())
    study = explored and explored.fact_study
    shown = report.place_of(request.args.get("method")) if report else 0
    return render_template(
        "admin/catalogue.html",
        explored=explored,
        exploring=runner.status(site(), runner.Lane.EXPLORE),
        study=study,
        fact_charts=catalogue_charts.of_facts(study) if study else [],
        report=report,
        shown=shown,
        cluster_charts=catalogue_charts.of_clusters(report, shown) if report else [],
    )


@blueprint.post("/cluster")
def cluster() -> ResponseReturnValue:
    return start_job("cluster", list, page)
