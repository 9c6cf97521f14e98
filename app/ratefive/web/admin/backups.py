"""The Backups page."""

from flask import Blueprint, Response, render_template, send_file

from ratefive.services.operations import backups
from ratefive.web.context import site

blueprint = Blueprint("backups", __name__, url_prefix="/backups")


@blueprint.get("")
def page() -> str:
    return render_template(
        "admin/backups.html", backups=backups.kept(site()), is_overdue=backups.is_overdue(site())
    )


@blueprint.get("/<name>")
def download(name: str) -> Response:
    response = send_file(backups.named(site(), name).path.absolute(), as_attachment=True)
    response.headers["Cache-Control"] = "no-store"
    return response
