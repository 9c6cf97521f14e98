"""The Visitors page: who is here, and who may come in."""

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from ratefive.domain.errors import BadInputError
from ratefive.services.accounts import accounts, roster
from ratefive.services.accounts.admission import Admission, admission, set_admission
from ratefive.services.accounts.names import LONGEST_NAME
from ratefive.web import forms
from ratefive.web.context import site
from ratefive.web.middleware.errors import status_for

blueprint = Blueprint("visitors", __name__, url_prefix="/visitors")


@blueprint.get("")
def page(problem: Exception | None = None) -> str:
    text = request.args.get("q", "").strip()
    number = forms.page_number()
    return render_template(
        "admin/visitors.html",
        page=roster.page(site(), text, number),
        text=text,
        admission=admission(site()),
        problem=problem,
        LONGEST_NAME=LONGEST_NAME,
    )


@blueprint.post("/admission")
def admit() -> Response:
    chosen = forms.choice(request.form.get("admission", ""), "admission", tuple(Admission))
    set_admission(site(), chosen)
    flash("Saved. It holds from now on.", "success")
    return forms.go_to(url_for(".page"))


@blueprint.post("")
def add_member() -> ResponseReturnValue:
    try:
        visitor, password = roster.add_member(site(), request.form.get("name", ""))
    except BadInputError as error:
        return page(error), status_for(error)
    # No redirect, which would have to carry the password in the cookie or the address.
    return render_template("admin/visitor.html", visitor=visitor, password=password)


@blueprint.get("/<int:visitor_id>")
def one(visitor_id: int) -> str:
    return render_template("admin/visitor.html", visitor=roster.find(site(), visitor_id))


@blueprint.post("/<int:visitor_id>/password")
def reset_password(visitor_id: int) -> str:
    visitor = roster.find(site(), visitor_id)
    password = roster.reset_password(site(), visitor)
    return render_template("admin/visitor.html", visitor=visitor, password=password)


@blueprint.post("/<int:visitor_id>/remove")
def remove(visitor_id: int) -> Response:
    visitor = roster.find(site(), visitor_id)
    accounts.erase(site(), visitor.id)
    flash(f"{visitor.label} is removed, with all their data.", "success")
    return forms.go_to(url_for(".page"))
