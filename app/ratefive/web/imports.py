"""Uploading a personal file, and the report on what became of it."""

import base64
import binascii
from enum import StrEnum
from functools import partial
from http import HTTPStatus
from typing import Any

from flask import Blueprint, flash, get_template_attribute, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import RequestEntityTooLarge

from ratefive.errors import BadInputError
from ratefive.imports import MATCHED, Import, Outcome
from ratefive.personal import MOST_BYTES, AmbiguousFileError
from ratefive.services.catalogue import films
from ratefive.services.imports import importing, reviewing
from ratefive.web import forms, receipts
from ratefive.web.context import client_address, site, visitor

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


class Section(StrEnum):
    DOUBTFUL = "doubtful"
    MATCHED = "matched"
    MISSING = "missing"
    TOO_NEW = "too-new"
    NOT_FILMS = "not-films"


OUTCOMES = {
    Section.DOUBTFUL: (Outcome.DOUBTFUL,),
    Section.MATCHED: MATCHED,
    Section.MISSING: (Outcome.NOT_IN_CATALOGUE,),
    Section.TOO_NEW: (Outcome.TOO_NEW,),
    Section.NOT_FILMS: (Outcome.NOT_A_FILM,),
}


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
        history=[(each, _counts(each)) for each in importing.history(site(), visitor())],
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


@blueprint.get("/imports/<import_id>")
def report(import_id: str) -> str:
    record = reviewing.find(site(), visitor(), forms.whole_number(import_id, "import id"))
    counts = _counts(record)
    first_with_rows = next(each for each in Section if counts[each])
    section = forms.choice(request.args.get("show", first_with_rows), "section", tuple(Section))
    number = forms.whole_number(request.args.get("page", "1"), "page number")
    rows = reviewing.page(site(), record, OUTCOMES[section], number)
    address = partial(url_for, "imports.report", import_id=record.id, show=section)
    return render_template(
        "imports/report.html",
        record=record,
        counts=counts,
        section=section,
        page=rows,
        last_year=films.catalogue(site()).last_year,
        address=address,
        here=address(page=rows.number),
    )


@blueprint.post("/imports/<import_id>/undo")
def undo(import_id: str) -> Response:
    undone = importing.undo(site(), visitor(), forms.whole_number(import_id, "import id"))
    flash(f"The import of {undone.file_name} is undone.", "success")
    return forms.go_to(url_for("imports.page"))


@blueprint.post("/imports/rows/<row_id>/settle")
def settle(row_id: str) -> Response:
    chosen, back = request.form.get("film", ""), forms.next_address()
    film_id = None if chosen == "none" else forms.film_id(chosen)
    row = reviewing.settle(site(), visitor(), forms.whole_number(row_id, "row id"), film_id)
    message = f"{row.said.label} is {'settled' if film_id else 'kept for a newer catalogue'}."
    receipts.leave(message, url_for("imports.reopen", row_id=row.id), next=back)
    return forms.go_to(back)


@blueprint.post("/imports/rows/<row_id>/reopen")
def reopen(row_id: str) -> Response:
    back = forms.next_address()
    row = reviewing.reopen(site(), visitor(), forms.whole_number(row_id, "row id"))
    receipts.leave(f"{row.said.label} is yours to settle again.")
    return forms.go_to(back)


@blueprint.post("/imports/rows/<row_id>/reject")
def reject(row_id: str) -> Response:
    back = forms.next_address()
    row = reviewing.reject(site(), visitor(), forms.whole_number(row_id, "row id"))
    receipts.leave(f"{row.said.label} is kept for a newer catalogue, under Not found.")
    return forms.go_to(back)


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
    flash(summary(imported.record, _counts(imported.record), imported.is_repeat), "success")
    return forms.go_to(url_for("picks.page"))


def _counts(record: Import) -> dict[Section, int]:
    return {section: record.count(*outcomes) for section, outcomes in OUTCOMES.items()}
