"""Where films stand on the map."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ratefive.domain.entries import Answers
from ratefive.domain.films import Film
from ratefive.domain.profiles import Profile
from ratefive.domain.wording import with_year
from ratefive.services.catalogue.films import films_in_order, search
from ratefive.services.exploring.results import Exploration
from ratefive.services.recommending.picks import picks
from ratefive.services.site import Site
from ratefive.services.training.snapshots import model_in_service
from ratefive_models.lab.exploring.results import FilmMap

MOST_OWN_FILMS = 300  # the latest; more would bury the map
NEIGHBOURS = 6
STEP_ASIDE = 0.012  # from its lender, so that an unrated film's dot doesn't cover that one


@dataclass(frozen=True)
class Dot:
    film_id: int
    title: str
    genres: tuple[str, ...]
    x: float
    y: float
    rank: int = 0  # among the landmarks, the best known first


@dataclass(frozen=True)
class MapView:
    landmarks: list[Dot]
    purity: dict[str, float]
    own: list[Dot]
    picks: list[Dot]
    found: Dot | None
    unplaced: Film | None  # the one that was looked for, if it has no place
    around: list[Film]  # the one that was found, and then the landmarks nearest to it


def view(
    site: Site, explored: Exploration, answers: Answers, profile: Profile, wanted: int | None
) -> MapView | None:
    """None where the data set has too few films for a map, or the age limit leaves none on it."""
    if (film_map := explored.film_map) is None:
        return None
    film_ids, places = explored.ids_of(film_map.landmarks), film_map.places[film_map.landmarks]
    offered = explored.offered(site)
    landmarks = [
        Dot(film_id, label.title, label.genres, x, y, rank)
        for rank, (film_id, label, (x, y)) in enumerate(
            zip(film_ids, explored.landmarks, places.tolist(), strict=True)
        )
        if offered[film_map.landmarks[rank]]
    ]
    if not landmarks:
        return None
    genres = {genre for dot in landmarks for genre in dot.genres}
    rated = [film_id for film_id, answer in answers.items() if answer.stars][-MOST_OWN_FILMS:]
    picked = (
        [pick.film for pick in picks(site, answers, profile=profile)] if rated or profile else []
    )
    sought = list(filter(site.offers, films_in_order(site, [wanted] if wanted else [])))
    found = _dots(site, explored, film_map, sought)
    return MapView(
        landmarks,
        {genre: share for genre, share in film_map.purity.items() if genre in genres},
        own=_dots(site, explored, film_map, films_in_order(site, rated)),
        picks=_dots(site, explored, film_map, picked),
        found=found[0] if found else None,
        unplaced=sought[0] if sought and not found else None,
        around=films_in_order(site, _around(found[0], landmarks)) if found else [],
    )


def find(site: Site, text: str) -> int | None:
    """The id of the best match, if that is close."""
    result = search(site, text, count=1)
    return result.films[0].id if result.close and result.films else None


def has_a_place(site: Site, explored: Exploration, film: Film) -> bool:
    return explored.film_map is not None and bool(_dots(site, explored, explored.film_map, [film]))


def _dots(site: Site, explored: Exploration, film_map: FilmMap, films: Iterable[Film]) -> list[Dot]:
    """An unrated film stands beside its main lender, and has no place without one."""
    offered = {film.id: film for film in filter(site.offers, films)}
    rows = explored.rows_or_lenders(model_in_service(site), offered)
    dots = []
    for film, row in zip(offered.values(), rows, strict=True):
        if row >= 0:
            x, y = film_map.places[row].tolist()
            if explored.film_ids[row] != film.id:  # the id, as an angle, spreads a lender's films
                x, y = x + STEP_ASIDE * math.cos(film.id), y + STEP_ASIDE * math.sin(film.id)
            dots.append(Dot(film.id, with_year(film.title, film.year), film.genres, x, y))
    return dots


def _around(centre: Dot, landmarks: list[Dot]) -> list[int]:
    others = [dot for dot in landmarks if dot.film_id != centre.film_id]
    distances = [np.hypot(dot.x - centre.x, dot.y - centre.y) for dot in others]
    return [centre.film_id, *(others[at].film_id for at in np.argsort(distances)[: NEIGHBOURS - 1])]
