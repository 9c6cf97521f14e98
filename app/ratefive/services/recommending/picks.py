"""Picks, and the films to ask about. Both come from a person's answers as they stand now."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ratefive.entries import Answers
from ratefive.films import Film
from ratefive.services.catalogue.films import films_by_id, films_in_order
from ratefive.services.modelling.snapshots import model_in_service
from ratefive.services.recommending.steering import UNSTEERED, Steering, allowed_films
from ratefive.services.site import Site

MOST_PICKS = 100


@dataclass(frozen=True)
class Pick:
    film: Film
    predicted_stars: float
    because: list[Film]  # the person's own films that did most to bring this one


def picks(
    site: Site,
    answers: Answers,
    count: int = 5,
    keeping: Sequence[int] = (),
    steering: Steering = UNSTEERED,
) -> list[Pick]:
    """Best first. Fewer than `count` only when no more films are left.

    `keeping` has the ids of a list on screen. Those that may still be picked keep their places.
    """
    model = model_in_service(site)
    kept = model.known_rows(keeping[:count])
    allowed = allowed_films(model, answers, steering)
    history = model.history(answers)
    chosen = model.recommender.picks(history, count, allowed, kept, gems=steering.gems)
    named = [model.ids_of((pick.film, *pick.because)) for pick in chosen]
    films = films_by_id(site, (film_id for ids in named for film_id in ids))
    found = [
        Pick(films[film_id], pick.predicted_stars, [films[each] for each in because])
        for pick, (film_id, *because) in zip(chosen, named, strict=True)
    ]
    return _in_their_places(found, keeping[:count])


def _in_their_places(found: list[Pick], keeping: Sequence[int]) -> list[Pick]:
    kept = {pick.film.id: pick for pick in found if pick.film.id in keeping}
    new = (pick for pick in found if pick.film.id not in keeping)
    places = [kept.pop(film_id, None) or next(new, None) for film_id in keeping]
    return [*filter(None, places), *new]


def cards(site: Site, answers: Answers, count: int, showing: Iterable[int] = ()) -> list[Film]:
    """Films to offer for rating, beside those whose ids are `showing` already."""
    model = model_in_service(site)
    allowed = model.listed & ~model.among(answers)
    on_screen = model.known_rows(showing)
    rows = model.recommender.cards(model.history(answers), count, allowed, on_screen)
    return films_in_order(site, model.ids_of(rows))
