"""The shelves, in the order that suits a visitor, each with its best films for them first."""

from dataclasses import dataclass

import numpy as np

from ratefive.domain.entries import Answers
from ratefive.domain.errors import NotFoundError
from ratefive.domain.films import Film
from ratefive.domain.paging import Paging
from ratefive.domain.profiles import Profile
from ratefive.services.catalogue.films import films_by_id
from ratefive.services.exploring.results import Exploration
from ratefive.services.exploring.shelf_names import with_example
from ratefive.services.recommending.similar import favourites
from ratefive.services.site import Site
from ratefive.services.training.model import Model
from ratefive.services.training.snapshots import model_in_service
from ratefive_models.data import Floats, Rows
from ratefive_models.topk import best, films_left

# How much of a shelf's usual appeal is discounted. At 0 the famous shelves lead for everyone, and
# at 1 a tiny shelf can lead by chance.
POPULARITY_DISCOUNT = 0.6
PAGE_SIZE = 60


@dataclass(frozen=True)
class Shelf:
    number: int
    name: str
    size: int
    new: int  # how many of its films are new to the visitor
    runtime: int | None  # the median
    loved: int  # how many of its films the visitor gave four stars or more
    films: list[Film]  # that are new to them


def shelves(
    site: Site,
    explored: Exploration,
    answers: Answers,
    profile: Profile,
    count: int,
    in_library: bool | None = None,
) -> list[Shelf]:
    """First those that hold more of this visitor's likely favourites than of a newcomer's.

    A shelf with nothing new to them is left out.
    """
    model = model_in_service(site)
    shelf_of = _shelf_of(explored, model)
    appeal = model.recommender.appeal(model.history(answers, profile))
    own, usual = (
        np.bincount(shelf_of, np.exp(each, dtype=np.float64) * model.listed)
        for each in (appeal, model.recommender.appeal(model.history({})))
    )
    order = np.argsort(-own / usual.clip(1e-12) ** POPULARITY_DISCOUNT, kind="stable").tolist()
    filled = _filled(site, explored, answers, order, shelf_of, appeal, in_library, slice(count))
    return [each for each in filled if each.new]


def shelf(
    site: Site,
    explored: Exploration,
    answers: Answers,
    profile: Profile,
    number: int,
    page: int,
    in_library: bool | None = None,
) -> tuple[Shelf, Paging]:
    if not 1 <= number <= len(explored.shelf_names):
        raise NotFoundError("There is no such shelf; they may have been filled afresh.")
    model = model_in_service(site)
    shelf_of = _shelf_of(explored, model)
    appeal = model.recommender.appeal(model.history(answers, profile))
    new = model.listed & model.by_library(in_library) & ~model.done_with(answers)
    paging = Paging.of(int(np.sum(new & (shelf_of == number - 1))), page, PAGE_SIZE)
    places = slice(paging.start, paging.start + PAGE_SIZE)
    (filled,) = _filled(site, explored, answers, [number - 1], shelf_of, appeal, in_library, places)
    return filled, paging


def _shelf_of(explored: Exploration, model: Model) -> Rows:
    """For each of the model's films. An unrated one joins its main lender, or the largest shelf."""
    fitted, rows = explored.shelves.shelf_of, explored.rows_or_lenders(model, model.film_ids)
    return np.where(rows >= 0, fitted[rows], np.bincount(fitted).argmax())


def _filled(
    site: Site,
    explored: Exploration,
    answers: Answers,
    order: list[int],
    shelf_of: Rows,
    appeal: Floats,
    in_library: bool | None,
    places: slice,
) -> list[Shelf]:
    model = model_in_service(site)
    offered = model.listed & model.by_library(in_library)
    new, loved = ~model.done_with(answers), model.among(favourites(answers))
    held = {each: offered & (shelf_of == each) for each in order}
    shown = {
        each: model.ids_of(best(appeal, films_left(own & new), places.stop)[places])
        for each, own in held.items()
    }
    films = films_by_id(site, (film_id for ids in shown.values() for film_id in ids))
    on_show = {each: [films[film_id] for film_id in film_ids] for each, film_ids in shown.items()}
    names, are_whole = explored.shelf_names, explored.among(model.film_ids[offered]).all()
    return [
        Shelf(
            each + 1,
            names[each] if are_whole else with_example(names[each], on_show[each]),
            size=int(own.sum()),
            new=int(np.sum(own & new)),
            runtime=_median(model.facets.runtimes[own]),
            loved=int(np.sum(own & loved)),
            films=on_show[each],
        )
        for each, own in held.items()
    ]


def _median(runtimes: Floats) -> int | None:
    return None if np.isnan(runtimes).all() else round(float(np.nanmedian(runtimes)))
