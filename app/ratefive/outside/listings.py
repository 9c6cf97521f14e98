"""Reads a listing page by page: all of it or an error, since what is missing counts as gone."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ratefive.domain.connections import ServerFilm, ServiceError

PAGE_SIZE = 250  # more films save requests, but a small server takes too long over each
MOST_FILMS = 100_000
MOST_MINUTES = 30


class Page(NamedTuple):
    films: list[ServerFilm]  # fewer than asked for, if the server has a limit of its own
    total: int


Listing = Callable[[int], Page]  # gives the page that starts at this place


def every_film(service: str, listings: Iterable[Listing]) -> Iterator[ServerFilm]:
    deadline = time.monotonic() + MOST_MINUTES * 60
    count = 0
    for listing in listings:
        for films, total in _pages(service, listing):
            count += len(films)
            if max(count, total) > MOST_FILMS:
                raise ServiceError(f"{service} has too many films: the limit is {MOST_FILMS:,}.")
            if time.monotonic() > deadline:
                raise ServiceError(
                    f"{service} takes over {MOST_MINUTES} minutes to list its films."
                )
            yield from films


def _pages(service: str, listing: Listing) -> Iterator[Page]:
    """Each is asked to start with the last film of the one before, to show that none slipped by."""
    seen: set[str] = set()
    overlap: list[str] = []
    while True:
        films, total = listing(len(seen) - len(overlap))
        ids = [film.item_id for film in films]
        new = ids[len(overlap) :]
        has_shifted = ids[: len(overlap)] != overlap
        has_repeats = len(set(new) - seen) < len(new)
        has_stalled = not new and len(seen) < total
        if has_shifted or has_repeats or has_stalled:
            raise ServiceError(f"{service}'s list of films changed or broke off as it was read.")
        yield Page(films[len(overlap) :], total)
        seen.update(new)
        if len(seen) >= total:
            return
        overlap = ids[-1:]
