"""Says whether picks can be served, and holds visitors back until they can."""

from http import HTTPStatus

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from ratefive.domain.errors import NotReadyError
from ratefive.services.jobs.readiness import is_ready
from ratefive.services.training.snapshots import usable_model
from ratefive.web.context import site

blueprint = Blueprint("health", __name__)

# The admin's pages open without a model: they are where a failed start is mended.
OPEN_BEFORE_READY = (None, "admin", "charts", "health", "openapi")


@blueprint.before_app_request
def wait_until_ready() -> None:
    area = request.blueprints[-1] if request.blueprints else None
    if area not in OPEN_BEFORE_READY and not usable_model(site()):
        raise NotReadyError


@blueprint.get("/healthz")
def healthz() -> ResponseReturnValue:
    site().database.check_in_place()
    if is_ready(site()):
        return {"status": "ready"}
    return {"status": "getting ready"}, HTTPStatus.SERVICE_UNAVAILABLE
