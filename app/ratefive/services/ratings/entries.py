"""What a visitor says about films: giving it, reading it and taking it back.

`visitor` is the secret key in their cookie. Nothing is stored for a key until its first entry.
"""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from ratefive.domain.entries import Answer, Answers, Entry, Kind
from ratefive.domain.errors import BadInputError, NotFoundError
from ratefive.domain.films import Film
from ratefive.domain.imports import Outcome
from ratefive.domain.paging import Paging
from ratefive.domain.precedence import arrival, removal_of, weigh
from ratefive.domain.profiles import NOBODY
from ratefive.domain.title_keys import name_key
from ratefive.services.catalogue import films
from ratefive.services.site import Site
from ratefive.store import entries, feeds, imports, profiles, viewings, weeks

RATINGS_FOR_PICKS = 5
PAGE_SIZE = 30


class Order(StrEnum):
    NEWEST = "newest"
    HIGHEST = "highest"
    LOWEST = "lowest"
    TITLE = "title"
    YEAR = "year"


_SORT_KEYS: dict[Order, Callable[[Film, Entry], Any]] = {
    Order.NEWEST: lambda film, entry: -(entry.date or entry.arrived_at).timestamp(),
    Order.HIGHEST: lambda film, entry: -(entry.stars or 0),
    Order.LOWEST: lambda film, entry: entry.stars or 0,
    Order.TITLE: lambda film, entry: name_key(film.title),
    Order.YEAR: lambda film, entry: -(film.year or 0),
}


@dataclass(frozen=True)
class EntryPage:
    rows: list[tuple[Film, Answer | None]]
    number: int  # from 1
    page_count: int
    total: int


@dataclass(frozen=True)
class Holdings:
    """What erasing everything would take."""

    films: dict[Kind, int]
    imports: int
    imported_rows: int
    has_links: bool  # which would bring their films again


def new_visitor_key() -> str:
    return secrets.token_urlsafe(24)


def answers(site: Site, visitor: str, among: Iterable[int] | None = None) -> Answers:
    """For all films or for a few, the oldest first."""
    with site.database.reading() as connection:
        return entries.current_answers(connection, visitor, among)


def rating_count(said: Answers) -> int:
    return sum(answer.kind is Kind.RATED for answer in said.values())


def count_of(site: Site, visitor: str) -> int:
    """All of their ratings, whatever the site recommends now."""
    return rating_count(answers(site, visitor))


def count_for_picks(site: Site, visitor: str, most: int | None = None) -> int:
    """Films stay rated when a site turns to books, but tell its picks nothing."""
    noun = films.item_noun(site)
    with site.database.reading() as connection:
        return entries.count_rated(connection, visitor, noun, most)


def ratings_to_go(site: Site, visitor: str) -> int:
    return RATINGS_FOR_PICKS - count_for_picks(site, visitor, RATINGS_FOR_PICKS)


def latest_for_picks(site: Site, visitor: str) -> list[Film]:
    """The five that were rated last, in the order of rating."""
    noun = films.item_noun(site)
    with site.database.reading() as connection:
        film_ids = entries.latest_rated(connection, visitor, noun, RATINGS_FOR_PICKS)
    return list(filter(site.offers, films.films_in_order(site, film_ids[::-1])))


def rate(site: Site, visitor: str, film_id: int, stars: float) -> int:
    """Returns the entry's id, for `undo`. The rating is on disk by then."""
    return _give(site, visitor, film_id, Answer(Kind.RATED, stars))


def mark(site: Site, visitor: str, film_id: int, kind: Kind) -> int:
    """Say something other than stars about a film. Returns the entry's id, for `undo`."""
    return _give(site, visitor, film_id, Answer(kind))


def undo(site: Site, visitor: str, entry_id: int) -> Film:
    """Take an entry back, which leaves the film as it was."""
    with site.database.writing() as connection:
        film_id = entries.undo(connection, visitor, entry_id)
    if film_id is None:
        raise NotFoundError("There is nothing to undo: that has been taken back already.")
    return films.own_films(site, [film_id])[film_id]


def remove(site: Site, visitor: str, film_id: int, kind: Kind | None = None) -> Entry | None:
    """Take back one kind of answer, or else the latest. A later export won't bring it back.

    Returns what was removed, if anything, with the id that `undo` takes.
    """
    with site.database.writing() as connection:
        given = entries.by_film(connection, visitor, [film_id]).get(film_id, [])
        counting = (each for each in weigh(given).counting if kind in (None, each.kind))
        if (removed := max(counting, key=arrival, default=None)) is None:
            return None
        said, removal = Answer(removed.kind, removed.stars), removal_of(removed.kind, given)
        return replace(removed, id=entries.add(connection, visitor, film_id, said, removal))


def holdings(site: Site, visitor: str) -> Holdings:
    with site.database.reading() as connection:
        said = entries.current_answers(connection, visitor).values()
        files = imports.of_visitor(connection, visitor).values()
    return Holdings(
        {kind: sum(each.says(kind) for each in said) for kind in Kind},
        len(files),
        sum(each.count(*Outcome) for each in files),
        any(each.is_linked for each in files),
    )


def start_over(site: Site, visitor: str) -> None:
    with site.database.writing() as connection:
        entries.erase(connection, visitor)
        profiles.put(connection, visitor, NOBODY)
        feeds.remove(connection, visitor)
        weeks.erase(connection, visitor)
        viewings.erase(connection, visitor)
    site.database.scrub()


def page(
    site: Site, visitor: str, kind: Kind, *, text: str, order: Order, number: int
) -> EntryPage:
    films.check_search_text(text)
    if number < 1:
        raise BadInputError("Pages are numbered from 1.")
    with site.database.reading() as connection:
        listed = entries.counting(connection, visitor, kind)
    known = films.own_films(site, (entry.film_id for entry in listed))
    rows = [(known[entry.film_id], entry) for entry in listed]
    if wanted := name_key(text):
        rows = [row for row in rows if _is_named(row[0], wanted)]
    rows.sort(key=lambda row: (_SORT_KEYS[order](*row), -row[1].id))
    paging = Paging.of(len(rows), number, PAGE_SIZE)
    shown = [film for film, _ in rows[paging.start :][:PAGE_SIZE]]
    said = answers(site, visitor, (film.id for film in shown))
    return EntryPage(
        [(film, said.get(film.id)) for film in shown], paging.number, paging.page_count, len(rows)
    )


def _is_named(film: Film, wanted: str) -> bool:
    titles = (film.title, *film.other_titles)
    return any(wanted in name_key(f"{title} {film.year}", keep_article=True) for title in titles)


def _give(site: Site, visitor: str, film_id: int, answer: Answer) -> int:
    films.film(site, film_id)
    with site.database.writing() as connection:
        if answer.kind is Kind.UNSEEN and _has_seen(
            entries.current_answers(connection, visitor, [film_id])
        ):
            # Such as in a tab that was opened before the rating.
            raise BadInputError("You have rated or marked this one already; remove that first.")
        return entries.add(connection, visitor, film_id, answer)


def _has_seen(said: Answers) -> bool:
    return any(each.says(Kind.RATED) or each.says(Kind.SEEN) for each in said.values())
