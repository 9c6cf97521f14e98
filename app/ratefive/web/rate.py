"""The rating page, and the forms with which any page says something about a film."""

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from ratefive.domain.entries import Kind
from ratefive.domain.wording import stars_in_words
from ratefive.services.catalogue import films
from ratefive.services.ratings import entries
from ratefive.services.recommending import picks
from ratefive.web import forms, nights, slots, toasts
from ratefive.web.context import site, visitor
from ratefive.web.picks import picks_address
from ratefive.web.templating.nouns import worded

blueprint = Blueprint("rate", __name__)

CARDS = 12  # fills rows of three, four and six

MARKS = {
    Kind.UNSEEN: "You haven’t {seen} {title}.",
    Kind.SEEN: "You’ve {seen} {title}.",
    Kind.DISMISSED: "{title} won’t be picked again.",
    Kind.WATCHLIST: "{title} is on your {watchlist}.",
}
REMOVALS = {
    Kind.RATED: "Your rating of {title} is removed.",
    Kind.DISMISSED: "{title} can be picked again.",
    Kind.SEEN: "{title} no longer counts as {seen}.",
    Kind.WATCHLIST: "{title} is off your {watchlist}.",
    Kind.UNSEEN: "You may be asked about {title} again.",
}


@blueprint.get("/")
def page() -> str:
    answers = entries.answers(site(), visitor())
    cards = picks.cards(site(), answers, CARDS, keeping=slots.showing(CARDS))
    return render_template(
        "rate.html",
        cards=cards,
        answers=answers,
        rating_count=entries.count_for_picks(site(), visitor()),
        latest=entries.latest_for_picks(site(), visitor()),
        here=slots.address("rate.page", (film.id for film in cards)),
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
    if was_short and not to_go and not back.startswith(url_for("picks.page")):
        return forms.go_to(nights.awaiting_address() or picks_address())
    return forms.go_to(back)


@blueprint.post("/films/<film_id>/mark")
def mark(film_id: str) -> Response:
    film = films.film(site(), forms.film_id(film_id))
    kind = forms.choice(request.form.get("kind", ""), "kind", tuple(MARKS))
    back = forms.next_address()
    entry_id = entries.mark(site(), visitor(), film.id, kind)
    _offer_undo(worded(MARKS[kind], title=film.title), entry_id, back)
    if kind is Kind.SEEN:
        toasts.ask_for_stars(url_for("rate.give_stars", film_id=film.id))
    return forms.go_to(back)


@blueprint.post("/films/<film_id>/remove")
def remove(film_id: str) -> Response:
    wanted = forms.film_id(film_id)
    film = films.own_films(site(), [wanted]).get(wanted)  # even if it is hidden now
    if not (film and entries.answers(site(), visitor(), [wanted])):
        film = films.film(site(), wanted)
    back = forms.next_address()
    named = request.form.get("kind")
    kind = forms.choice(named, "kind", tuple(Kind)) if named else None
    if removal := entries.remove(site(), visitor(), film.id, kind):
        _offer_undo(worded(REMOVALS[removal.kind], title=film.title), removal.id, back)
    else:
        toasts.leave("That was removed already.")
    return forms.go_to(back)


@blueprint.post("/entries/<entry_id>/undo")
def undo(entry_id: str) -> Response:
    back = forms.next_address()
    film = entries.undo(site(), visitor(), forms.whole_number(entry_id, "entry id"))
    toasts.leave(f"Undone: {film.title} is as it was.")
    return forms.go_to(back)


def _offer_undo(message: str, entry_id: int, back: str) -> None:
    toasts.leave(message, url_for("rate.undo", entry_id=entry_id), next=back)
