"""The page from which a visitor takes their ratings away, or gets a private address for feeds."""

from io import BytesIO

from flask import Blueprint, render_template, send_file, url_for
from werkzeug import Response

from ratefive.services.imports import exporting, feeds
from ratefive.services.imports.exporting import Form
from ratefive.web import forms, panel_notes
from ratefive.web.context import site, visitor

blueprint = Blueprint("exports", __name__)

ADDRESSES = "private-address"  # the id of their panel


@blueprint.get("/export")
def page() -> str:
    token = feeds.token(site(), visitor())
    lacking = {feed: feeds.lacking_ids(site(), visitor(), feed) for feed in feeds.Feed if token}
    note = panel_notes.take()
    return render_template("imports/export.html", token=token, lacking_ids=lacking, note=note)


@blueprint.get("/export/<form>")
def download(form: str) -> Response:
    file = exporting.export(site(), visitor(), forms.choice(form, "export", tuple(Form)))
    response = send_file(BytesIO(file.data), as_attachment=True, download_name=file.name)
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.post("/export/lists/renew")
def renew_lists() -> Response:
    had_one = feeds.token(site(), visitor())
    feeds.renew(site(), visitor())
    news = "a new address, and the old one no longer works" if had_one else "an address"
    return _back_to_addresses(f"Your lists have {news}.")


@blueprint.post("/export/lists/switch-off")
def switch_off_lists() -> Response:
    feeds.switch_off(site(), visitor())
    return _back_to_addresses("Your lists are switched off.")


def _back_to_addresses(news: str) -> Response:
    panel_notes.leave(ADDRESSES, news)
    return forms.go_to(url_for("exports.page", _anchor=ADDRESSES))
