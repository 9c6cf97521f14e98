"""The report on an import, and the forms that correct or undo it."""

from enum import StrEnum
from functools import partial

from flask import Blueprint, flash, render_template, request, url_for
from werkzeug import Response

from ratefive.domain.errors import NotFoundError
from ratefive.domain.imports import MATCHED, Import, ImportedRow, Outcome
from ratefive.services.catalogue import films
from ratefive.services.imports import importing, reviewing
from ratefive.web import forms, toasts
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
    first_with_rows = next((each for each in Section if counts[each]), Section.MATCHED)
    section = forms.choice(request.args.get("show", first_with_rows), "section", tuple(Section))
    number = forms.page_number()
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


@blueprint.get("/imports/<import_id>/undo")
def confirm_undo(import_id: str) -> str | Response:
    try:
        record = reviewing.find(site(), visitor(), forms.whole_number(import_id, "import id"))
    except NotFoundError:  # Back, after undoing it
        return forms.go_to(url_for("imports.page"))
    if record.is_linked:  # it would come straight back, and unlinking can take it away
        return forms.go_to(url_for("members.connections.page"))
    return render_template("imports/undo.html", record=record, counts=section_counts(record))


@blueprint.post("/imports/<import_id>/undo")
def undo(import_id: str) -> Response:
    undone = importing.undo(site(), visitor(), forms.whole_number(import_id, "import id"))
    flash(f"The import of {undone.file_name} is undone.", "success")
    return forms.go_to(url_for("imports.page"))


@blueprint.get("/imports/rows/<row_id>")
def choose(row_id: str) -> str:
    """Where the visitor finds the film that a row means."""
    text = request.args.get("q", "").strip()
    choices = reviewing.choices(site(), visitor(), forms.whole_number(row_id, "row id"), text)
    show, page = request.args.get("show"), request.args.get("page")  # to go back to in the report
    address = partial(url_for, show=show, page=page)
    return render_template(
        "imports/choose.html",
        choices=choices,
        text=text,
        place={"show": show, "page": page},
        report=address("import_reports.report", import_id=choices.row.import_id),
        here=address("import_reports.choose", row_id=choices.row.id, q=text or None),
    )


@blueprint.post("/imports/rows/<row_id>/settle")
def settle(row_id: str) -> Response:
    chosen, back = request.form.get("film", ""), forms.next_address()
    film_id = None if chosen == "none" else forms.film_id(chosen)
    row = reviewing.settle(site(), visitor(), forms.whole_number(row_id, "row id"), film_id)
    _offer_undo(row, "settled" if film_id else "kept for a newer catalogue", back)
    return forms.go_to(back)


@blueprint.post("/imports/rows/<row_id>/reject")
def reject(row_id: str) -> Response:
    back = forms.next_address()
    row = reviewing.settle(site(), visitor(), forms.whole_number(row_id, "row id"), None)
    _offer_undo(row, "no longer matched", back)
    return forms.go_to(back)


@blueprint.post("/imports/rows/<row_id>/reopen")
def reopen(row_id: str) -> Response:
    back = forms.next_address()
    row = reviewing.reopen(site(), visitor(), forms.whole_number(row_id, "row id"))
    toasts.leave(f"Your choice for {row.said.label} is undone.")
    return forms.go_to(back)


def _offer_undo(before: ImportedRow, now: str, back: str) -> None:
    message = f"{before.said.label} is {now}."
    if before.finding.settled:
        undo_action = url_for("import_reports.settle", row_id=before.id)
        toasts.leave(message, undo_action, film=str(before.finding.film_id or "none"), next=back)
    else:
        toasts.leave(message, url_for("import_reports.reopen", row_id=before.id), next=back)


def section_counts(record: Import) -> dict[Section, int]:
    return {section: record.count(*outcomes) for section, outcomes in OUTCOMES.items()}
