"""What a visitor says about films: giving it, reading it and taking it back.

`visitor` is the secret key in their cookie. Nothing is stored for a key until its first entry.
"""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from ratefive.entries import Answer, Answers, Entry, Kind
from ratefive.errors import BadInputError, NotFoundError
from ratefive.films import Film
from ratefive.profiles import NOBODY
from ratefive.services.catalogue import films
from ratefive.services.catalogue.names import name_key
from ratefive.services.paging import Paging
from ratefive.services.site import Site
from ratefive.store import imports, profiles, visitors

RATINGS_FOR_PICKS = 5
PAGE_SIZE = 30


class Order(StrEnum):
    NEWEST = "newest"
    HIGHEST = "highest"
    LOWEST = "lowest"
    TITLE = "title"
    YEAR = "year"


_SORT_KEYS: dict[Order, Callable[[Film, Entry], Any]] = {
    Order.NEWEST: lambda film, entry: -entry.given_at.timestamp(),
    Order.HIGHEST: lambda film, entry: -(entry.stars or 0),
    Order.LOWEST: lambda film, entry: entry.stars or 0,
    Order.TITLE: lambda film, entry: name_key(film.title),
    Order.YEAR: lambda film, entry: -(film.year or 0),
}


@dataclass(frozen=True)
class EntryPage:
    rows: list[tuple[Film, Entry]]
    number: int  # from 1
    page_count: int
    total: int


def new_visitor_key() -> str:
    return secrets.token_urlsafe(24)


def current(site: Site, visitor: str, among: Iterable[int] | None = None) -> dict[int, Entry]:
    """The visitor's entries by film id: all of them, or those for a few films."""
    with site.database.reading() as connection:
        return visitors.current_entries(connection, visitor, among)


def answers(site: Site, visitor: str) -> Answers:
    """All that picks are made from, the oldest first."""
    with site.database.reading() as connection:
        return visitors.current_answers(connection, visitor)


def rating_count(answers: Answers) -> int:
    return sum(answer.kind is Kind.RATED for answer in answers.values())


def count_of(site: Site, visitor: str) -> int:
    """All of their ratings, whatever the site recommends now."""
    return rating_count(answers(site, visitor))


def count_for_picks(site: Site, visitor: str, most: int | None = None) -> int:
    """Films stay rated when a site turns to books, but tell its picks nothing."""
    noun = films.item_noun(site)
    with site.database.reading() as connection:
        return visitors.count_rated(connection, visitor, noun, most)


def ratings_to_go(site: Site, visitor: str) -> int:
    return RATINGS_FOR_PICKS - count_for_picks(site, visitor, RATINGS_FOR_PICKS)


def latest_for_picks(site: Site, visitor: str) -> list[Film]:
    """The five that were rated last, in the order of rating."""
    noun = films.item_noun(site)
    with site.database.reading() as connection:
        film_ids = visitors.latest_rated(connection, visitor, noun, RATINGS_FOR_PICKS)
    return films.films_in_order(site, film_ids[::-1])


def rate(site: Site, visitor: str, film_id: int, stars: float) -> int:
    """Returns the entry's id, for `undo`. The rating is on disk by then."""
    return _give(site, visitor, film_id, Answer(Kind.RATED, stars))


def mark(site: Site, visitor: str, film_id: int, kind: Kind) -> int:
    """Say something other than stars about a film. Returns the entry's id, for `undo`."""
    return _give(site, visitor, film_id, Answer(kind, None))


def undo(site: Site, visitor: str, entry_id: int) -> Film:
    """Take an entry back, so that the one before it counts again."""
    with site.database.writing() as connection:
        film_id = visitors.delete_entry(connection, visitor, entry_id)
    if film_id is None:
        raise NotFoundError("There is nothing to undo: that has been taken back already.")
    return films.film(site, film_id)


def remove(site: Site, visitor: str, film_id: int) -> None:
    """Forget all that the visitor has said about a film. A later export won't bring it back."""
    films.film(site, film_id)
    with site.database.writing() as connection:
        visitors.delete_entries_for(connection, visitor, film_id)
        imports.mark_removed(connection, visitor, film_id)


def start_over(site: Site, visitor: str) -> None:
    with site.database.writing() as connection:
        visitors.delete_all_entries(connection, visitor)
        profiles.put(connection, visitor, NOBODY)


def page(
    site: Site, visitor: str, kind: Kind, *, text: str, order: Order, number: int
) -> EntryPage:
    films.check_search_text(text)
    if number < 1:
        raise BadInputError("Pages are numbered from 1.")
    entries = [entry for entry in current(site, visitor).values() if entry.kind is kind]
    known = films.films_by_id(site, (entry.film_id for entry in entries))
    rows = [(known[entry.film_id], entry) for entry in entries]
    if wanted := name_key(text):
        rows = [row for row in rows if _is_named(row[0], wanted)]
    rows.sort(key=lambda row: (_SORT_KEYS[order](*row), -row[1].id))
    paging = Paging.of(len(rows), number, PAGE_SIZE)
    return EntryPage(rows[paging.start :][:PAGE_SIZE], paging.number, paging.page_count, len(rows))


def _is_named(film: Film, wanted: str) -> bool:
    titles = (film.title, *film.other_titles)
    return any(wanted in name_key(f"{title} {film.year}", keep_article=True) for title in titles)


def _give(site: Site, visitor: str, film_id: int, answer: Answer) -> int:
    films.film(site, film_id)
    with site.database.writing() as connection:
        standing = visitors.current_entries(connection, visitor, [film_id]).get(film_id)
        if standing and (standing.kind, standing.stars) == (answer.kind, answer.stars):
            return standing.id  # a double click
        if standing and standing.kind is Kind.RATED and answer.kind is not Kind.RATED:
            # Such as "haven't seen it" in a tab that was opened before the rating.
            raise BadInputError("You have rated this one already; remove that rating first.")
        if standing and answer.kind is Kind.UNSEEN:
            return standing.id  # whatever they said before says more
        return visitors.add_entry(connection, visitor, film_id, answer)
