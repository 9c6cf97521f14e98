"""My ratings: all that a visitor has said, to look through, change and erase."""

from functools import partial

from flask import Blueprint, flash, render_template, request, url_for
from werkzeug import Response

from ratefive.domain.entries import Kind
from ratefive.services.imports import held_files
from ratefive.services.ratings import entries
from ratefive.services.ratings.entries import Order
from ratefive.web import forms
from ratefive.web.context import site, visitor
from ratefive.web.templating.nouns import worded

blueprint = Blueprint("my_ratings", __name__)

LISTS = {
    Kind.RATED: "Rated",
    Kind.WATCHLIST: "{watchlist}",
    Kind.SEEN: "{seen}",
    Kind.DISMISSED: "Not for me",
}
ORDERS = {
    Order.NEWEST: "Latest first",
    Order.HIGHEST: "Most stars",
    Order.LOWEST: "Fewest stars",
    Order.TITLE: "Title",
    Order.YEAR: "Newest {nouns}",
}
BY_STARS = (Order.HIGHEST, Order.LOWEST)


@blueprint.get("/ratings")
def page() -> str:
    kind = forms.choice(request.args.get("list", Kind.RATED), "list", tuple(LISTS))
    order = forms.choice(request.args.get("sort", Order.NEWEST), "sort order", tuple(ORDERS))
    number = forms.page_number()
    text = request.args.get("q", "").strip()
    listed = entries.page(site(), visitor(), kind, text=text, order=order, number=number)
    address = partial(url_for, "my_ratings.page", list=kind, q=text or None, sort=order)
    return render_template(
        "ratings.html",
        page=listed,
        lists={each: worded(label).capitalize() for each, label in LISTS.items()},
        kind=kind,
        orders={
            each: worded(ORDERS[each])
            for each in ORDERS
            if kind is Kind.RATED or each not in BY_STARS
        },
        order=order,
        text=text,
        address=address,
        here=address(page=listed.number),
    )


@blueprint.get("/ratings/start-over")
def confirm_start_over() -> str:
    return render_template("start_over.html", holdings=entries.holdings(site(), visitor()))


@blueprint.post("/ratings/start-over")
def start_over() -> Response:
    held_files.release(site(), visitor())
    entries.start_over(site(), visitor())
    flash("Everything is erased. Here’s to a fresh start.", "success")
    return forms.go_to(url_for("rate.page"))
