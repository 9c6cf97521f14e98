"""Uploading a personal file."""

import base64
import binascii
from http import HTTPStatus
from typing import Any

from flask import Blueprint, flash, get_template_attribute, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from ratefive.errors import BadInputError
from ratefive.personal import MOST_BYTES, AmbiguousFileError
from ratefive.services.imports import importing
from ratefive.web import forms
from ratefive.web.context import client_address, site, visitor
from ratefive.web.import_reports import section_counts

blueprint = Blueprint("imports", __name__)

ROOM_FOR_OTHER_FIELDS = 100_000
LARGEST_BODIES = {
    "imports.upload": MOST_BYTES + ROOM_FOR_OTHER_FIELDS,
    "imports.answer": MOST_BYTES * 4 // 3 + ROOM_FOR_OTHER_FIELDS,  # as base64
}
TOO_LARGE = (
    f"That file is larger than {MOST_BYTES // 1_000_000} MB. "
    "If it is a zip, choose the ratings file inside it."
)
HINT = "hint-"  # begins the name of a field that answers a question


@blueprint.url_value_preprocessor
def _make_room(endpoint: str | None, _values: dict[str, Any] | None) -> None:
    """Flask runs this before the forgery check, which is the first to read the body."""
    if endpoint in LARGEST_BODIES:
        request.max_content_length = request.max_form_memory_size = LARGEST_BODIES[endpoint]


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
    """The question's form carries the file, so nothing is stored for one that goes unanswered."""
    try:
        data = base64.b64decode(request.form.get("file", "").encode(), validate=True)
    except binascii.Error:
        raise BadInputError("The file didn’t arrive whole; choose it again.") from None
    return _import(data, request.form.get("file_name", ""))


def _import(data: bytes, file_name: str) -> ResponseReturnValue:
    if len(data) > MOST_BYTES:
        raise RequestEntityTooLarge
    answers = {name: value for name, value in request.form.items() if name.startswith(HINT)}
    hints = {name.removeprefix(HINT): value for name, value in answers.items()}
    try:
        imported = importing.import_file(
            site(), visitor(), data, file_name, hints, client_address()
        )
    except AmbiguousFileError as doubt:
        carried = {**answers, "file_name": file_name, "file": base64.b64encode(data).decode()}
        field = HINT + doubt.question.name
        carried.pop(field, None)
        return render_template(
            "imports/question.html", question=doubt.question, field=field, carried=carried
        )
    except BadInputError as error:
        return page(str(error)), HTTPStatus.UNPROCESSABLE_ENTITY
    summary = get_template_attribute("imports/parts.html", "summary")
    flash(summary(imported.record, section_counts(imported.record), imported.is_repeat), "success")
    return forms.go_to(url_for("picks.page"))
