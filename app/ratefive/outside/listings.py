"""Reads a listing page by page: all of it or an error, since what is missing counts as gone."""

import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ratefive.domain.connections import ServerFilm, ServiceError

PAGE_SIZE = 250  # more films save requests, but a small server takes too long over each
MOST_FILMS = 100_000
MOST_MINUTES = 30


class Page(NamedTuple):
    films: list[ServerFilm]  # fewer than asked for, if the server has a limit of its own
    total: int


def every_film(service: str, page_from: Callable[[int], Page]) -> Iterator[ServerFilm]:
    """Each page starts with the last film of the one before, which shows that none slipped by."""
    deadline = time.monotonic() + MOST_MINUTES * 60
    seen: set[str] = set()
    overlap: list[str] = []
    while True:
        films, total = page_from(len(seen) - len(overlap))
        if total > MOST_FILMS:
            raise ServiceError(f"{service} has more than {MOST_FILMS:,} films, which is too many.")
        ids = [film.item_id for film in films]
        new = ids[len(overlap) :]
        expected = len(seen) + len(new)
        seen.update(new)
        has_shifted = ids[: len(overlap)] != overlap or len(seen) != expected
        if has_shifted or (not new and len(seen) < total):
            raise ServiceError(f"{service}'s list of films changed or broke off as it was read.")
        yield from films[len(overlap) :]
        if len(seen) >= total:
            return
        if time.monotonic() > deadline:
            raise ServiceError(f"{service} takes over {MOST_MINUTES} minutes to list its films.")
        overlap = ids[-1:]
