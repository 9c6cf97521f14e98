"""The films that go with one film, by the data set's ratings."""

from dataclasses import dataclass

from ratefive.domain.films import Film
from ratefive.services.catalogue.films import films_in_order
from ratefive.services.exploring.results import Exploration
from ratefive.services.site import Site
from ratefive_models.data import Rows
from ratefive_models.topk import NO_FILM


@dataclass(frozen=True)
class AlsoLoved:
    film: Film
    support: float  # the share of everybody who loved both
    confidence: float  # the share of the first film's lovers who loved this one
    lift: float  # how many times the usual share that is


@dataclass(frozen=True)
class Alike:
    film: Film
    raters: int  # of both


def also_loved(site: Site, explored: Exploration, film_id: int) -> list[AlsoLoved]:
    rules = explored.rules
    return [
        AlsoLoved(film, rules.support(row, at), rules.confidence(row, at), rules.lift(row, at))
        for row in explored.known_rows([film_id]).tolist()
        for at, film in enumerate(_films(site, explored, rules.partners[row]))
        if site.offers(film)
    ]


def rated_alike(site: Site, explored: Exploration, film_id: int) -> list[Alike]:
    alike = explored.rated_alike
    return [
        Alike(film, int(alike.raters[row, at]))
        for row in explored.known_rows([film_id]).tolist()
        for at, film in enumerate(_films(site, explored, alike.partners[row]))
        if site.offers(film)
    ]


def _films(site: Site, explored: Exploration, partners: Rows) -> list[Film]:
    return films_in_order(site, explored.ids_of(partners[partners != NO_FILM]))
