"""The rating page, and the forms with which any page says something about a film."""

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from ratefive.entries import Kind
from ratefive.services.catalogue import films
from ratefive.services.recommending import picks
from ratefive.services.visitors import entries
from ratefive.web import forms, nights, places, receipts
from ratefive.web.context import site, visitor
from ratefive.web.nouns import worded
from ratefive.web.presenting import stars_in_words

blueprint = Blueprint("rate", __name__)

CARDS = 12  # fills rows of three, four and six

MARKS = {
    Kind.UNSEEN: "You haven’t {seen} {title}.",
    Kind.DISMISSED: "{title} won’t be picked again.",
    Kind.WATCHLIST: "{title} is on your {watchlist}.",
}


@blueprint.get("/")
def page() -> str:
    answers = entries.answers(site(), visitor())
    cards = picks.cards(site(), answers, CARDS, keeping=places.showing(CARDS))
    return render_template(
        "rate.html",
        cards=cards,
        rating_count=entries.count_for_picks(site(), visitor()),
        latest=entries.latest_for_picks(site(), visitor()),
        here=places.address("rate.page", (film.id for film in cards)),
    )


@blueprint.post("/films/<film_id>/rate")
def give_stars(film_id: str) -> Response:
    film = films.film(site(), forms.film_id(film_id))
    stars, back = forms.stars(), forms.next_address()
    was_short = entries.ratings_to_go(site(), visitor())
    entry_id = entries.rate(site(), visitor(), film.id, stars)
    to_go = was_short and entries.ratings_to_go(site(), visitor())

    message = f"You gave {film.title} {stars_in_words(stars)}."
    _offer_undo(f"{message} {to_go} more to go." if to_go else message, entry_id, back)
    picks_page = url_for("picks.page")
    if was_short and not to_go and not back.startswith(picks_page):
        return forms.go_to(nights.awaiting_address() or picks_page)
    return forms.go_to(back)


@blueprint.post("/films/<film_id>/mark")
def mark(film_id: str) -> Response:
    film = films.film(site(), forms.film_id(film_id))
    kind = forms.choice(request.form.get("kind", ""), "kind", tuple(MARKS))
    back = forms.next_address()
    entry_id = entries.mark(site(), visitor(), film.id, kind)
    _offer_undo(worded(MARKS[kind], title=film.title), entry_id, back)
    return forms.go_to(back)


@blueprint.post("/films/<film_id>/remove")
def remove(film_id: str) -> Response:
    film = films.film(site(), forms.film_id(film_id))
    back = forms.next_address()
    removed = entries.current(site(), visitor(), [film.id]).get(film.id)
    entries.remove(site(), visitor(), film.id)
    if removed and removed.stars:
        rate_again = url_for("rate.give_stars", film_id=film.id)
        message = f"Your rating of {film.title} is removed."
        receipts.leave(message, rate_again, stars=str(removed.stars), next=back)
    elif removed and removed.kind is Kind.WATCHLIST:
        add_again = url_for("rate.mark", film_id=film.id)
        message = worded("{title} is off your {watchlist}.", title=film.title)
        receipts.leave(message, add_again, kind=removed.kind, next=back)
    else:
        receipts.leave(f"{film.title} can be picked again.")
    return forms.go_to(back)


@blueprint.post("/entries/<entry_id>/undo")
def undo(entry_id: str) -> Response:
    back = forms.next_address()
    film = entries.undo(site(), visitor(), forms.whole_number(entry_id, "entry id"))
    receipts.leave(f"Undone: {film.title} is as it was.")
    return forms.go_to(back)


def _offer_undo(message: str, entry_id: int, back: str) -> None:
    receipts.leave(message, url_for("rate.undo", entry_id=entry_id), next=back)
