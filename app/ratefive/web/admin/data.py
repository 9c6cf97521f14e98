"""The data page: the active data set, and the ways to replace it."""

from http import HTTPStatus

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ratefive import starter
from ratefive.domain.errors import BadInputError, BusyError
from ratefive.services.catalogue import films
from ratefive.services.datasets import downloads, releases, table_form, uploads
from ratefive.services.datasets.overview import overview
from ratefive.services.jobs import runner
from ratefive.services.jobs.options import as_arguments
from ratefive.web.admin import uploading
from ratefive.web.context import site
from ratefive.web.middleware.errors import status_for

blueprint = Blueprint("data", __name__, url_prefix="/data")
blueprint.url_value_preprocessor(uploading.make_room)


@blueprint.app_template_global()
def is_active_data_set(fingerprint: str) -> bool:
    return films.is_active(site(), fingerprint)


@blueprint.errorhandler(BadInputError)
@blueprint.errorhandler(BusyError)
def _refuse(error: BadInputError | BusyError) -> ResponseReturnValue:
    flash(str(error), "error")
    return page(), status_for(error)


@blueprint.get("")
def page() -> str:
    data_set = overview(site()).data_set
    return render_template(
        "admin/data.html",
        data_set=data_set,
        is_starter=data_set and data_set.name == starter.NAME,
        releases=releases.RELEASES.values(),
        terms=releases.TERMS,
        options=table_form.OPTIONS,
        draft=table_form.read(site()),
        most_bytes=uploads.MOST_BYTES,
    )


@blueprint.post("/starter")
def back_to_starter() -> ResponseReturnValue:
    return _load(releases.STARTER)


@blueprint.post("/release")
def release() -> ResponseReturnValue:
    return _load(releases.release_named(request.form.get("name", "")).name)


@blueprint.post("/archive")
def archive() -> ResponseReturnValue:
    if not (file := request.files.get("archive")):
        raise BadInputError("Choose a file for the archive.")
    name = uploading.safe_name(file)
    with uploads.saved(site(), {name: file.stream}) as folder:
        if not (claimed := request.form.get("release")):
            return _load(str(folder / name))
        known = releases.release_named(claimed)
        downloads.adopt(site(), known, folder / name)
        return _load(known.name)


@blueprint.post("/tables")
def tables() -> ResponseReturnValue:
    table_form.keep_texts(site(), request.form)
    if runner.is_running(site()):  # it may be reading the kept files
        raise BusyError("Another job is running; wait for it to end, or cancel it.")
    for table in table_form.TABLES:
        if file := request.files.get(table):
            table_form.keep_file(site(), table, uploading.safe_name(file), file.stream)
    files = table_form.read(site()).files
    if missing := [table for table in table_form.TABLES if table not in files]:
        raise BadInputError(f"Choose a file for the {missing[0]}.")
    table_form.parse_pair(files["items"], request.form)  # refused now, with no job
    described = as_arguments(table_form.OPTIONS, request.form)
    return _load(str(files["ratings"]), f"--items={files['items']}", *described)


def _load(*arguments: str) -> ResponseReturnValue:
    runner.start(site(), "load", "--train", *arguments)
    return redirect(url_for(".page"), HTTPStatus.SEE_OTHER)
