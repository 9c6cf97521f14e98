"""The shelves, in the order that suits a visitor, each with its best films for them first."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from ratefive.domain.entries import Answers
from ratefive.domain.errors import NotFoundError
from ratefive.domain.films import Film
from ratefive.domain.paging import Paging
from ratefive.domain.profiles import NOBODY, Profile
from ratefive.services.catalogue.films import films_by_id
from ratefive.services.exploring.results import Exploration
from ratefive.services.exploring.shelf_names import with_example
from ratefive.services.recommending.similar import favourites
from ratefive.services.site import Site
from ratefive.services.training.snapshots import model_in_service
from ratefive_models.data import Floats, Mask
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
    """First those that hold more of this visitor's likely favourites than of a newcomer's."""
    appeal, is_new = _appeal(site, explored, answers, profile)
    own, usual = (
        np.bincount(explored.shelves.shelf_of, softmax(each.astype(np.float64)))
        for each in (appeal, _appeal(site, explored, {}, NOBODY)[0])
    )
    order = np.argsort(-own / usual.clip(1e-12) ** POPULARITY_DISCOUNT, kind="stable").tolist()
    offered = explored.offered(site, in_library)
    filled = _filled(site, explored, answers, order, appeal, is_new, offered, slice(count))
    return [each for each in filled if each.size]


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
    appeal, is_new = _appeal(site, explored, answers, profile)
    offered, on_it = explored.offered(site, in_library), explored.shelves.shelf_of == number - 1
    paging = Paging.of(int(np.sum(is_new & offered & on_it)), page, PAGE_SIZE)
    places = slice(paging.start, paging.start + PAGE_SIZE)
    return _filled(site, explored, answers, [number - 1], appeal, is_new, offered, places)[
        0
    ], paging


def _appeal(
    site: Site, explored: Exploration, answers: Answers, profile: Profile
) -> tuple[Floats, Mask]:
    """For the explored films: the visitor's scores, and which are new to them."""
    model = model_in_service(site)
    rows = model.rows_of(explored.film_ids.tolist())
    appeal = model.recommender.appeal(model.history(answers, profile))[rows]
    appeal[rows < 0] = appeal.min()  # after a roll-back to a snapshot of another data set
    return appeal, ~model.done_with(answers)[rows]


def _filled(
    site: Site,
    explored: Exploration,
    answers: Answers,
    order: list[int],
    appeal: Floats,
    is_new: Mask,
    offered: Mask,
    places: slice,
) -> list[Shelf]:
    shelf_of, allowed = explored.shelves.shelf_of, is_new & offered
    loved = explored.among(favourites(answers)) & offered
    shown = {
        each: explored.ids_of(
            best(appeal, films_left(allowed & (shelf_of == each)), places.stop)[places]
        )
        for each in order
    }
    films = films_by_id(site, (film_id for ids in shown.values() for film_id in ids))
    on_show = {each: [films[film_id] for film_id in film_ids] for each, film_ids in shown.items()}
    names = explored.shelf_names
    return [
        Shelf(
            each + 1,
            names[each] if offered.all() else with_example(names[each], own),
            size=int(np.sum(offered & (shelf_of == each))),
            new=int(np.sum(allowed & (shelf_of == each))),
            runtime=round(explored.shelves.profiles[each].runtime or 0) or None,
            loved=int(np.sum(loved & (shelf_of == each))),
            films=own,
        )
        for each, own in on_show.items()
    ]
