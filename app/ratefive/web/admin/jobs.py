"""Watching and cancelling whichever job is running."""

from http import HTTPStatus

from flask import Blueprint, redirect, url_for
from flask.typing import ResponseReturnValue

from ratefive.services.operations import jobs
from ratefive.web.context import site

blueprint = Blueprint("jobs", __name__)


@blueprint.app_template_global()
def job_status() -> jobs.Status | None:
    return jobs.status(site())


@blueprint.get("/job")
def progress() -> ResponseReturnValue:
    status = jobs.status(site())
    if status is None or not status.running:
        return {"running": False}
    return {"running": True, "stage": status.stage, "share": status.share, "left": status.time_left}


@blueprint.post("/job/cancel")
def cancel() -> ResponseReturnValue:
    jobs.cancel(site())
    return redirect(url_for("admin.model.page"), HTTPStatus.SEE_OTHER)
