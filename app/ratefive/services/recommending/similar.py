"""Similar titles: for one film, and in rows for a person's favourites."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ratefive.domain.entries import Answers
from ratefive.domain.films import Film
from ratefive.services.catalogue.films import film, films_by_id, films_in_order
from ratefive.services.connections import library
from ratefive.services.recommending import turns
from ratefive.services.recommending.turns import NO_TURN, Turn
from ratefive.services.site import Site
from ratefive.services.training.model import Model, as_arrays
from ratefive.services.training.snapshots import model_in_service, usable_model
from ratefive_models.data import LOVED_STARS, Mask, Rows

MOST_ROWS = 3
MOST_TURNS = 6
FEWEST_FILMS_FOR_A_TURN = 3  # among the most alike, or else the turn is not offered
FAVOURITES_TRIED = 12  # bounds the work when many favourites have nothing left that is like them


@dataclass(frozen=True)
class MoreLike:
    favourite: Film
    films: list[Film]


def similar_titles(
    site: Site, film_id: int, count: int = 10, *, turn: Turn = NO_TURN, age: int | None = None
) -> list[Film]:
    """Best first. Empty when too little is known about the film to say."""
    film(site, film_id)
    model = model_in_service(site)
    facets, turn = model.facets, turns.check(model.facets, turn)
    (row,) = model.rows_of([film_id]).tolist()
    if row < 0:
        return []
    allowed = model.listed & facets.suiting(age)
    if turn != NO_TURN:
        allowed &= turns.for_the_same_audience(facets, row) & turns.taking(facets, row, turn)
    return films_in_order(site, model.ids_of(_most_alike(model, row, count, allowed)))


def turns_for(site: Site, film_id: int) -> list[Turn]:
    """The turns that make sense for this film, and that lead to films which are like it."""
    model = model_in_service(site)
    (row,) = model.rows_of([film_id]).tolist()
    if row < 0:
        return []
    facets, alike = model.facets, model.most_alike(row)
    allowed = model.listed & turns.for_the_same_audience(facets, row)
    by_mood: dict[str | None, Turn] = {}  # so that no mood is offered in both directions
    for turn in turns.worth_asking(facets, row):
        taking = allowed & turns.taking(facets, row, turn)
        is_tone = turn.more in turns.TONES  # for these, any similar title counts
        among = _most_alike(model, row, FEWEST_FILMS_FOR_A_TURN, taking) if is_tone else alike
        if taking[among].sum() >= FEWEST_FILMS_FOR_A_TURN:
            by_mood.setdefault(turn.more or turn.less, turn)
    return list(by_mood.values())[:MOST_TURNS]


def moods_of(site: Site, film_id: int) -> dict[str, int]:
    """Labelled or else inferred, with their degrees from 1 to 3, the strongest first."""
    if not (model := usable_model(site)):
        return {}
    (row,) = model.rows_of([film_id]).tolist()
    return model.facets.moods.of_film(row) if row >= 0 else {}


def more_like_favourites(
    site: Site, answers: Answers, count: int, without: Iterable[int] = ()
) -> list[MoreLike]:
    """Rows of `count` films. No film comes twice, or is one that was seen or dismissed."""
    model = model_in_service(site)
    allowed = model.listed & ~model.done_with(answers) & ~model.among(without)

    rows: list[list[int]] = []
    hidden = library.view(site).hidden
    loved = model.known_rows(each for each in favourites(answers) if each not in hidden)
    for row in loved[model.facets.suiting(site.age_limit)[loved]][:FAVOURITES_TRIED].tolist():
        alike = _most_alike(model, row, count, allowed)
        allowed[alike] = False
        if len(alike):
            rows.append(model.ids_of([row, *alike]))
        if len(rows) == MOST_ROWS:
            break
    films = films_by_id(site, (film_id for ids in rows for film_id in ids))
    return [MoreLike(films[first], [films[each] for each in rest]) for first, *rest in rows]


def _most_alike(model: Model, row: int, count: int, allowed: Mask) -> Rows:
    """Searches again only if too few of those that the model keeps are allowed."""
    kept = model.most_alike(row)
    alike: Rows = kept[allowed[kept]][:count]
    if len(alike) < count:
        return model.recommender.content.similar.to(row, count, allowed)
    return alike


def favourites(answers: Answers) -> list[int]:
    """The most loved first and, of equals, the latest."""
    film_ids, stars = as_arrays(answers)
    loved = stars >= LOVED_STARS
    ranked: list[int] = film_ids[loved][np.argsort(stars[loved], kind="stable")[::-1]].tolist()
    return ranked
