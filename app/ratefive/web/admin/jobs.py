"""Watching and cancelling whichever job is running."""

from collections.abc import Callable
from http import HTTPStatus

from flask import Blueprint, flash, redirect, url_for
from flask.typing import ResponseReturnValue

from ratefive.domain.errors import BadInputError, BusyError
from ratefive.services.jobs import runner
from ratefive.web.context import site
from ratefive.web.middleware.errors import status_for

blueprint = Blueprint("jobs", __name__)


def start_job(
    name: str, arguments: Callable[[], list[str]], page: Callable[[], str]
) -> ResponseReturnValue:
    """For a form on the blueprint's `page`, which comes back with the cause if it is refused."""
    try:
        runner.start(site(), name, *arguments())
    except (BadInputError, BusyError) as error:
        flash(str(error), "error")
        return page(), status_for(error)
    return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)


@blueprint.app_template_global()
def job_status() -> runner.Status | None:
    return runner.status(site())


@blueprint.get("/job")
def progress() -> ResponseReturnValue:
    status = runner.status(site())
    if status is None or not status.running:
        return {"running": False}
    return {"running": True, "stage": status.stage, "share": status.share, "left": status.time_left}


@blueprint.post("/job/cancel")
def cancel() -> ResponseReturnValue:
    runner.cancel(site())
    return redirect(url_for("admin.model.page"), HTTPStatus.SEE_OTHER)
