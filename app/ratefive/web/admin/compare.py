"""Comparing methods on the site's data set, and tuning them."""

from http import HTTPStatus
from io import BytesIO

from flask import Blueprint, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from ratefive.domain.errors import BadInputError, NotFoundError
from ratefive.services.comparing import reports
from ratefive.services.comparing.options import (
    COMPARE_OPTIONS,
    METHOD_TITLES,
    TUNABLE,
    TUNE_OPTIONS,
)
from ratefive.services.comparing.reports import COMPARISONS, TUNINGS, ComparisonReport
from ratefive.services.jobs.options import as_arguments
from ratefive.services.training import kept_settings
from ratefive.web.admin import compare_charts
from ratefive.web.admin.jobs import start_job
from ratefive.web.context import site

blueprint = Blueprint("compare", __name__, url_prefix="/compare")


@blueprint.context_processor
def titles() -> dict[str, object]:
    return {"METHOD_TITLES": METHOD_TITLES}


@blueprint.get("")
def page() -> str:
    report, tuning = COMPARISONS.latest(site()), TUNINGS.latest(site())
    chosen = report and report.method_or_best(request.args.get("method"))
    return render_template(
        "admin/compare.html",
        report=report,
        chosen=chosen,
        charts=compare_charts.of_all(report, chosen) if report and chosen else [],
        own_charts=compare_charts.of_one(chosen) if chosen else [],
        tuning=tuning,
        tuning_is_newest=tuning and (not report or tuning.run.made_at >= report.run.made_at),
        tuning_chart=tuning and compare_charts.of_search(tuning),
        can_keep=tuning and reports.can_keep(site(), tuning),
        kept=kept_settings.in_force(site()),
        COMPARE_OPTIONS=COMPARE_OPTIONS,
        TUNE_OPTIONS=TUNE_OPTIONS,
        TUNABLE=TUNABLE,
    )


@blueprint.post("")
def compare() -> ResponseReturnValue:
    def arguments() -> list[str]:
        person = request.form.get("person", "").strip()
        if not person.isprintable():
            raise BadInputError("A person’s id can hold only printable characters.")
        return as_arguments(COMPARE_OPTIONS, request.form) + [f"--person={person}"] * bool(person)

    return start_job("compare", arguments, page)


@blueprint.get("/scores.csv")
def download() -> ResponseReturnValue:
    table = BytesIO(_report().as_csv().encode())
    return send_file(table, as_attachment=True, download_name="ratefive-comparison.csv")


@blueprint.get("/top-tens")
def top_tens() -> str:
    report = _report()
    person = request.args.get("person", "").strip() or report.person_ids[0]
    lists = reports.top_tens(site(), report, person)
    return render_template("admin/top_tens.html", report=report, person=person, lists=lists)


@blueprint.post("/tune")
def tune() -> ResponseReturnValue:
    def arguments() -> list[str]:
        if (method := request.form.get("method", "")) not in TUNABLE:
            raise BadInputError(f"The method must be one of: {', '.join(TUNABLE)}.")
        return [method, *as_arguments(TUNE_OPTIONS, request.form)]

    return start_job("tune", arguments, page)


@blueprint.post("/keep")
def keep() -> ResponseReturnValue:
    reports.keep_winner(site())
    flash("Retrains on this data set will use these settings, from the next one on.", "success")
    return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)


@blueprint.post("/forget")
def forget() -> ResponseReturnValue:
    kept_settings.forget(site())
    flash("Retrains will use the default settings.", "success")
    return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)


def _report() -> ComparisonReport:
    if report := COMPARISONS.latest(site()):
        return report
    raise NotFoundError("There is no comparison yet; run one on the Compare page.")
