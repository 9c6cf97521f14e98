"""Where films stand on the map."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ratefive.domain.entries import Answers
from ratefive.domain.films import Film
from ratefive.domain.profiles import Profile
from ratefive.domain.wording import with_year
from ratefive.services.catalogue.films import films_by_id, films_in_order, search
from ratefive.services.exploring.results import Exploration
from ratefive.services.recommending.picks import picks
from ratefive.services.site import Site
from ratefive_models.lab.exploring.results import FilmMap

MOST_OWN_FILMS = 300  # the latest; more would bury the map
NEIGHBOURS = 6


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
    found = _dots(site, explored, film_map, films_by_id(site, [wanted] if wanted else []).values())
    return MapView(
        landmarks,
        {genre: share for genre, share in film_map.purity.items() if genre in genres},
        own=_dots(site, explored, film_map, films_in_order(site, rated)),
        picks=_dots(site, explored, film_map, picked),
        found=found[0] if found else None,
        around=films_in_order(site, _around(found[0], landmarks)) if found else [],
    )


def find(site: Site, explored: Exploration, text: str) -> int | None:
    """The id of the best match, if that is close and on the map."""
    result = search(site, text, count=1)
    rows = explored.known_rows(film.id for film in result.films)
    return explored.ids_of(rows)[0] if result.close and len(rows) else None


def _dots(site: Site, explored: Exploration, film_map: FilmMap, films: Iterable[Film]) -> list[Dot]:
    """A film that the data set's people haven't rated has no place."""
    return [
        Dot(film.id, with_year(film.title, film.year), film.genres, *film_map.places[row].tolist())
        for film in filter(site.offers, films)
        for row in explored.known_rows([film.id])
    ]


def _around(centre: Dot, landmarks: list[Dot]) -> list[int]:
    others = [dot for dot in landmarks if dot.film_id != centre.film_id]
    distances = [np.hypot(dot.x - centre.x, dot.y - centre.y) for dot in others]
    return [centre.film_id, *(others[at].film_id for at in np.argsort(distances)[: NEIGHBOURS - 1])]
