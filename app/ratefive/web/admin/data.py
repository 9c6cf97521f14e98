"""The data page: the active data set, and three ways to replace it."""

from http import HTTPStatus
from pathlib import Path
from typing import IO

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from ratefive.errors import BadInputError, BusyError
from ratefive.services.catalogue import films, releases, table_options, uploads
from ratefive.services.operations import admin_access, jobs
from ratefive.services.operations.overview import overview
from ratefive.services.options import as_arguments
from ratefive.web.context import site
from ratefive.web.errors import status_for

blueprint = Blueprint("data", __name__, url_prefix="/data")

LONGEST_FILE_NAME = 100


@blueprint.app_template_global()
def is_active_data_set(fingerprint: str) -> bool:
    return films.is_active(site(), fingerprint)


@blueprint.url_value_preprocessor
def _make_room_for_uploads(_endpoint: str | None, _values: object) -> None:
    """This runs before the check for forgery, which reads the whole body."""
    if admin_access.is_valid(site(), session.get("admin", "")):
        request.max_content_length = uploads.MOST_BYTES


@blueprint.errorhandler(BadInputError)
@blueprint.errorhandler(BusyError)
def _refuse(error: BadInputError | BusyError) -> ResponseReturnValue:
    flash(str(error), "error")
    return page(), status_for(error)


@blueprint.get("")
def page() -> str:
    return render_template(
        "admin/data.html",
        data_set=overview(site()).data_set,
        releases=releases.RELEASES.values(),
        terms=releases.TERMS,
        options=table_options.OPTIONS,
        most_bytes=uploads.MOST_BYTES,
    )


@blueprint.post("/release")
def release() -> ResponseReturnValue:
    return _load(releases.release_named(request.form.get("name", "")).name)


@blueprint.post("/archive")
def archive() -> ResponseReturnValue:
    name, stream = _uploaded("archive")
    with uploads.saved(site(), {name: stream}) as folder:
        return _load(str(folder / name))


@blueprint.post("/tables")
def tables() -> ResponseReturnValue:
    files = dict(map(_uploaded, ("ratings", "items")))
    if len(files) < 2:
        raise BadInputError("The ratings and the items must be two files with different names.")
    ratings, items = files
    table_options.parse_pair(Path(items), request.form)  # refused now, while the form is filled in
    with uploads.saved(site(), files) as folder:
        described = as_arguments(table_options.OPTIONS, request.form)
        return _load(str(folder / ratings), f"--items={folder / items}", *described)


def _uploaded(field: str) -> tuple[str, IO[bytes]]:
    file = request.files.get(field)
    if file is None or not file.filename:
        raise BadInputError(f"Choose a file for the {field}.")
    name = secure_filename(file.filename)[-LONGEST_FILE_NAME:]
    # Only ASCII is kept, which can leave nothing of a name but its ending.
    return name if "." in name else f"{field}.{name}".rstrip("."), file.stream


def _load(*arguments: str) -> ResponseReturnValue:
    jobs.start(site(), "load", "--train", *arguments)
    return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)
