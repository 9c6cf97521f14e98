"""Asking "How was it?" about a film that a visitor set out to watch."""

from collections.abc import Iterable
from datetime import timedelta

from ratefive.domain import clock
from ratefive.domain.films import Film
from ratefive.services.catalogue.films import films_by_id
from ratefive.services.site import Site
from ratefive.store import viewings
from ratefive.store.database import Connection

ASKED_AFTER = timedelta(hours=2)  # most films have ended by then
LAPSES_AFTER = timedelta(days=14)  # so whoever comes once a week is still asked


def note(connection: Connection, visitor_keys: Iterable[str], film_id: int) -> None:
    """These visitors start the film now. It runs in the caller's write transaction."""
    now = clock.now()
    viewings.remove_before(connection, now - LAPSES_AFTER)
    for key in visitor_keys:
        viewings.put(connection, key, film_id, now)


def to_ask_about(site: Site, visitor: str) -> Film | None:
    """The latest that they haven't rated, or said anything about since they started it."""
    now = clock.now()
    with site.database.reading() as connection:
        film_ids = viewings.unanswered(connection, visitor, now - LAPSES_AFTER, now - ASKED_AFTER)
    found = films_by_id(site, film_ids)
    return next(filter(site.offers, (found[each] for each in film_ids if each in found)), None)


def forget(site: Site, visitor: str, film_id: int) -> None:
    """They didn't watch it, which says nothing about their taste."""
    with site.database.writing() as connection:
        viewings.remove(connection, visitor, film_id)
