"""Asking "How was it?" about a film that a visitor set out to watch."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from ratefive.domain import clock
from ratefive.domain.films import Film
from ratefive.services.catalogue.films import films_by_id
from ratefive.services.site import Site
from ratefive.store import viewings
from ratefive.store.database import Connection

ASKED_AFTER = timedelta(hours=2)  # most films have ended by then
LAPSES_AFTER = timedelta(days=14)  # so whoever comes once a week is still asked


@dataclass(frozen=True)
class HowWasIt:
    film: Film
    is_answered: bool


def note(connection: Connection, visitor_keys: Iterable[str], film_id: int) -> None:
    """These visitors start the film now. It runs in the caller's write transaction."""
    now = clock.now()
    viewings.remove_before(connection, now - LAPSES_AFTER)
    for key in visitor_keys:
        viewings.put(connection, key, film_id, now)


def question(site: Site, visitor: str, keeping: int | None = None) -> HowWasIt | None:
    """About the latest film that they haven't rated, or said anything about since they started it.

    `keeping` is a film whose question stays, even once it is answered.
    """
    now = clock.now()
    with site.database.reading() as connection:
        film_ids = viewings.unanswered(connection, visitor, now - LAPSES_AFTER, now - ASKED_AFTER)
    wanted = film_ids if keeping is None else [keeping, *film_ids]
    found = films_by_id(site, wanted)
    film = next(filter(site.offers, (found[each] for each in wanted if each in found)), None)
    return HowWasIt(film, is_answered=film.id not in film_ids) if film else None


def forget(site: Site, visitor: str, film_id: int) -> None:
    """They didn't watch it, which says nothing about their taste."""
    with site.database.writing() as connection:
        viewings.remove(connection, visitor, film_id)
