"""Picks that suit several people at once."""

from collections.abc import Sequence
from dataclasses import dataclass

from ratefive.domain.entries import Answers
from ratefive.domain.films import Film
from ratefive.services.catalogue.films import films_in_order
from ratefive.services.recommending.steering import UNSTEERED, Steering, allowed_films, tilt
from ratefive.services.site import Site
from ratefive.services.training.snapshots import model_in_service

# Each person costs as much as a request for picks, and each rules out more films.
MOST_PEOPLE = 12


@dataclass(frozen=True)
class GroupPick:
    """It gives no reasons, because they would tell the others what someone has rated."""

    film: Film
    predicted_stars: tuple[float, ...]  # for each person, in the order given


def group_picks(
    site: Site, people: Sequence[Answers], count: int = 5, steering: Steering = UNSTEERED
) -> list[GroupPick]:
    """Best first. Fewer than `count` when the rest were seen, or would be hated, by someone."""
    model = model_in_service(site)
    allowed = allowed_films(model, {}, steering)  # a group has no watchlist
    histories = [model.history(answers) for answers in people]
    chosen = model.recommender.group_picks(histories, count, allowed, tilt(model, steering))
    films = films_in_order(site, model.ids_of(pick.film for pick in chosen))
    return [GroupPick(film, pick.predicted_stars) for film, pick in zip(films, chosen, strict=True)]


def forecasts(site: Site, people: Sequence[Answers], films: Sequence[Film]) -> list[GroupPick]:
    """For any films, picked or not. One that the model lacks gets no stars."""
    model = model_in_service(site)
    rows = model.known_rows(film.id for film in films)
    stars = (model.recommender.predict(model.history(own), rows).tolist() for own in people)
    by_id = dict(zip(model.ids_of(rows), zip(*stars, strict=True), strict=False))
    return [GroupPick(film, by_id.get(film.id, ())) for film in films]
