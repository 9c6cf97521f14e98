"""Picks, and the films to ask about. Both come from a person's answers as they stand now."""

from collections.abc import Iterable
from dataclasses import dataclass

from ratefive.entries import Answers
from ratefive.films import Film
from ratefive.services.catalogue.films import films_by_id, films_in_order
from ratefive.services.modelling.snapshots import model_in_service
from ratefive.services.site import Site

MOST_PICKS = 100


@dataclass(frozen=True)
class Pick:
    film: Film
    predicted_stars: float
    because: list[Film]  # the person's own films that did most to bring this one


def picks(site: Site, answers: Answers, count: int = 5) -> list[Pick]:
    """Best first. Fewer than `count` only when no more films are left."""
    model = model_in_service(site)
    chosen = model.recommender.picks(model.history(answers), count, model.listed)
    named = [model.ids_of((pick.film, *pick.because)) for pick in chosen]
    films = films_by_id(site, (film_id for ids in named for film_id in ids))
    return [
        Pick(films[film_id], pick.predicted_stars, [films[each] for each in because])
        for pick, (film_id, *because) in zip(chosen, named, strict=True)
    ]


def cards(site: Site, answers: Answers, count: int, showing: Iterable[int] = ()) -> list[Film]:
    """Films to offer for rating, beside those whose ids are `showing` already."""
    model = model_in_service(site)
    allowed = model.listed.copy()
    allowed[model.known_rows(answers)] = False
    on_screen = model.known_rows(showing)
    rows = model.recommender.cards(model.history(answers), count, allowed, on_screen)
    return films_in_order(site, model.ids_of(rows))
