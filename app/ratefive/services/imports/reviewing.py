"""The report on an import, in which the visitor says which film a row means."""

from collections.abc import Collection
from dataclasses import dataclass

from ratefive.domain.dedupe import subject
from ratefive.domain.errors import BadInputError, NotFoundError
from ratefive.domain.films import Film
from ratefive.domain.imports import MATCHED, UNMATCHED, Finding, Import, ImportedRow, Outcome
from ratefive.domain.paging import Paging
from ratefive.services.catalogue.films import catalogue, films_in_order, own_films, search
from ratefive.services.imports.applying import apply, finding_from
from ratefive.services.imports.importing import own_import
from ratefive.services.matching.matcher import match
from ratefive.services.site import Site
from ratefive.store import imports
from ratefive.store.database import Connection

PAGE_SIZE = 30
MOST_CHOICES = 8
LONGEST_GUESSED_TITLE = 150  # with its year, short enough to search for


@dataclass(frozen=True)
class RowPage:
    rows: list[ImportedRow]
    films: dict[int, Film]  # the rows' matches and candidates, by id
    number: int  # from 1
    page_count: int

    def candidates(self, row: ImportedRow) -> list[Film]:
        return [self.films[each] for each in row.finding.candidates]


@dataclass(frozen=True)
class MatchChoices:
    row: ImportedRow
    film: Film | None  # its present match
    others: list[Film]  # the likeliest first


def find(site: Site, visitor: str, import_id: int) -> Import:
    with site.database.reading() as connection:
        return own_import(connection, visitor, import_id)


def page(site: Site, record: Import, outcomes: Collection[Outcome], number: int) -> RowPage:
    paging = Paging.of(record.count(*outcomes), number, PAGE_SIZE)
    with site.database.reading() as connection:
        rows = imports.page_of_rows(connection, record.id, outcomes, paging.start, PAGE_SIZE)
    named = (each for row in rows for each in (row.finding.film_id, *row.finding.candidates))
    return RowPage(rows, own_films(site, filter(None, named)), paging.number, paging.page_count)


def choices(site: Site, visitor: str, row_id: int, text: str) -> MatchChoices:
    """The films that answer to a search, or without one, the best guesses for the row."""
    with site.database.reading() as connection:
        row = _own_row(connection, visitor, row_id)
    offered = [] if text else _offered(row.finding)
    named = f"{row.said.title[:LONGEST_GUESSED_TITLE]} {row.said.year or ''}"
    found = search(site, text or (named if row.said.title else ""), MOST_CHOICES)
    films = {film.id: film for film in (*films_in_order(site, offered), *found.films)}
    matched = own_films(site, filter(None, [row.finding.film_id]))
    others = [film for film in films.values() if film.id not in matched]
    return MatchChoices(row, next(iter(matched.values()), None), others[:MOST_CHOICES])


def settle(site: Site, visitor: str, row_id: int, film_id: int | None) -> ImportedRow:
    """Say which film a row means, or that it is none of those offered, for all the visitor's files.

    Returns the row as it was.
    """
    listed = catalogue(site).audiences
    with site.database.writing() as connection:
        row = _own_row(connection, visitor, row_id)
        offered = tuple(_offered(row.finding))
        if film_id is not None and film_id not in listed and film_id not in offered:
            raise BadInputError("That isn't in the catalogue; search for another.")
        unmatched = Outcome.NOT_IN_CATALOGUE if row.said.is_film else Outcome.NOT_A_FILM
        outcome = Outcome.ADDED if film_id else unmatched
        _change(connection, visitor, row, Finding(outcome, film_id, offered, settled=True))
    return row


def reopen(site: Site, visitor: str, row_id: int) -> ImportedRow:
    """Take a choice back, so that the row is matched as if none had been made."""
    with site.database.reading() as connection:
        row = _own_row(connection, visitor, row_id)
        rivals = [
            each.said
            for each in imports.rows_with(connection, visitor, MATCHED)
            if each.import_id == row.import_id and each.finding.film_id in row.finding.candidates
        ]
    found, *_ = match(site, [row.said, *rivals])
    with site.database.writing() as connection:
        row = _own_row(connection, visitor, row_id)
        _change(connection, visitor, row, finding_from(found, None))
    return row


def _offered(finding: Finding) -> list[int]:
    """The films that the visitor has been shown for a row, none of which may match it unasked."""
    return list(dict.fromkeys(filter(None, (*finding.candidates, finding.film_id))))


def _change(connection: Connection, visitor: str, row: ImportedRow, finding: Finding) -> None:
    """Give the finding to each row that names its film as this one does, and has the same match."""
    film_id, wanted = row.finding.film_id, subject(row.said)
    alike = [
        each
        for each in imports.rows_with(connection, visitor, MATCHED if film_id else UNMATCHED)
        if each.finding.film_id == film_id and subject(each.said) == wanted
    ]
    apply(connection, [(each, finding) for each in alike])


def _own_row(connection: Connection, visitor: str, row_id: int) -> ImportedRow:
    if found := imports.row(connection, visitor, row_id):
        return found
    raise NotFoundError("You have no such row; its import may have been undone.")
