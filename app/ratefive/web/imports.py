"""Uploading a personal file."""

from http import HTTPStatus
from typing import Any

from flask import Blueprint, flash, get_template_attribute, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from ratefive.domain.errors import BadInputError
from ratefive.domain.personal import (
    MOST_BYTES,
    MOST_EXPORT_BYTES,
    AmbiguousFileError,
    most_bytes_for,
)
from ratefive.services.imports import held_files, importing
from ratefive.web import forms
from ratefive.web.context import client_address, site, visitor
from ratefive.web.import_reports import section_counts

blueprint = Blueprint("imports", __name__)

ROOM_FOR_OTHER_FIELDS = 100_000
TOO_LARGE = (
    f"That file is larger than {MOST_BYTES // 1_000_000} MB "
    f"(or {MOST_EXPORT_BYTES // 1_000_000} MB, for an export from Rate Five). "
    "If it is a zip, choose the ratings file inside it."
)
NO_LONGER_HELD = "That file is no longer waiting here; choose it again."
HINT = "hint-"  # begins the name of a field that answers a question


@blueprint.url_value_preprocessor
def _make_room(endpoint: str | None, _values: dict[str, Any] | None) -> None:
    """Flask runs this before the forgery check, which is the first to read the body."""
    if endpoint == "imports.upload":
        request.max_content_length = MOST_EXPORT_BYTES + ROOM_FOR_OTHER_FIELDS


@blueprint.errorhandler(RequestEntityTooLarge)
def _too_large(_error: RequestEntityTooLarge) -> ResponseReturnValue:
    return page(TOO_LARGE), HTTPStatus.REQUEST_ENTITY_TOO_LARGE


@blueprint.get("/import")
def page(refusal: str | None = None) -> str:
    return render_template(
        "imports/upload.html",
        refusal=refusal,
        history=[(each, section_counts(each)) for each in importing.history(site(), visitor())],
        most_bytes=MOST_BYTES,
        most_export_bytes=MOST_EXPORT_BYTES,
        too_large=TOO_LARGE,
    )


@blueprint.post("/import")
def upload() -> ResponseReturnValue:
    file = request.files.get("file")
    if file is None or not file.filename:
        return page("Choose a file first."), HTTPStatus.UNPROCESSABLE_ENTITY
    return _import(file.read(), file.filename)


@blueprint.post("/import/answer")
def answer() -> ResponseReturnValue:
    data = held_files.fetch(site(), visitor(), request.form.get("ticket", ""))
    if data is None:
        return page(NO_LONGER_HELD), HTTPStatus.GONE
    return _import(data, request.form.get("file_name", ""))


def _import(data: bytes, file_name: str) -> ResponseReturnValue:
    if len(data) > most_bytes_for(data):
        raise RequestEntityTooLarge
    answers = {name: value for name, value in request.form.items() if name.startswith(HINT)}
    hints = {name.removeprefix(HINT): value for name, value in answers.items()}
    try:
        imported = importing.import_file(
            site(), visitor(), data, file_name, hints, client_address()
        )
    except AmbiguousFileError as doubt:
        ticket = held_files.hold(site(), visitor(), data)
        carried = {**answers, "file_name": file_name, "ticket": ticket}
        field = HINT + doubt.question.name
        carried.pop(field, None)
        return render_template(
            "imports/question.html",
            question=doubt.question,
            field=field,
            carried=carried,
            minutes_held=held_files.MINUTES_HELD,
        )
    except BadInputError as error:
        return page(str(error)), HTTPStatus.UNPROCESSABLE_ENTITY
    held_files.release(site(), visitor())
    summary = get_template_attribute("imports/parts.html", "summary")
    flash(summary(imported.record, section_counts(imported.record), imported.is_repeat), "success")
    return forms.go_to(url_for("picks.page"))
