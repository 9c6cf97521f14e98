"""Similar titles: for one film, and in rows for a person's favourites."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ratefive.domain.entries import Answers
from ratefive.domain.films import Film
from ratefive.services.catalogue.films import film, films_by_id, films_in_order
from ratefive.services.site import Site
from ratefive.services.training.model import as_arrays
from ratefive.services.training.snapshots import model_in_service
from ratefive_models.data import LOVED_STARS

MOST_ROWS = 3
FAVOURITES_TRIED = 12  # bounds the work when many favourites have nothing left that is like them


@dataclass(frozen=True)
class MoreLike:
    favourite: Film
    films: list[Film]


def similar_titles(site: Site, film_id: int, count: int = 10) -> list[Film]:
    """Best first. Empty when too little is known about the film to say."""
    film(site, film_id)
    model = model_in_service(site)
    (row,) = model.rows_of([film_id]).tolist()
    if row < 0:
        return []
    return films_in_order(
        site, model.ids_of(model.recommender.content.similar.to(row, count, model.listed))
    )


def more_like_favourites(
    site: Site, answers: Answers, count: int, without: Iterable[int] = ()
) -> list[MoreLike]:
    """Rows of `count` films. No film comes twice, or is one that was seen or dismissed."""
    model = model_in_service(site)
    allowed = model.listed & ~model.done_with(answers) & ~model.among(without)

    rows: list[list[int]] = []
    for row in model.known_rows(favourites(answers))[:FAVOURITES_TRIED].tolist():
        alike = model.most_alike(row)
        alike = alike[allowed[alike]][:count]
        if len(alike) < count:  # they have seen nearly all of those
            alike = model.recommender.content.similar.to(row, count, allowed)
        allowed[alike] = False
        if len(alike):
            rows.append(model.ids_of([row, *alike]))
        if len(rows) == MOST_ROWS:
            break
    films = films_by_id(site, (film_id for ids in rows for film_id in ids))
    return [MoreLike(films[first], [films[each] for each in rest]) for first, *rest in rows]


def favourites(answers: Answers) -> list[int]:
    """The most loved first and, of equals, the latest."""
    film_ids, stars = as_arrays(answers)
    loved = stars >= LOVED_STARS
    ranked: list[int] = film_ids[loved][np.argsort(stars[loved], kind="stable")[::-1]].tolist()
    return ranked
