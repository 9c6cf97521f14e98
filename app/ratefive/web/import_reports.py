"""The report on an import, and the forms that correct or undo it."""

from enum import StrEnum
from functools import partial

from flask import Blueprint, flash, render_template, request, url_for
from werkzeug import Response

from ratefive.imports import MATCHED, Import, Outcome
from ratefive.services.catalogue import films
from ratefive.services.imports import importing, reviewing
from ratefive.web import forms, receipts
from ratefive.web.context import site, visitor

blueprint = Blueprint("import_reports", __name__)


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


@blueprint.get("/imports/<import_id>")
def report(import_id: str) -> str:
    record = reviewing.find(site(), visitor(), forms.whole_number(import_id, "import id"))
    counts = section_counts(record)
    first_with_rows = next(each for each in Section if counts[each])
    section = forms.choice(request.args.get("show", first_with_rows), "section", tuple(Section))
    number = forms.whole_number(request.args.get("page", "1"), "page number")
    rows = reviewing.page(site(), record, OUTCOMES[section], number)
    address = partial(url_for, "import_reports.report", import_id=record.id, show=section)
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
    receipts.leave(message, url_for("import_reports.reopen", row_id=row.id), next=back)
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


def section_counts(record: Import) -> dict[Section, int]:
    return {section: record.count(*outcomes) for section, outcomes in OUTCOMES.items()}
