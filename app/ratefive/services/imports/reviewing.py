"""The report on an import, in which the visitor settles its doubtful rows."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from ratefive.errors import BadInputError, NotFoundError
from ratefive.films import Film
from ratefive.imports import MATCHED, Finding, Import, ImportedRow, Outcome
from ratefive.services.catalogue.films import films_by_id
from ratefive.services.imports.applying import apply, weigh_again
from ratefive.services.imports.importing import own_import
from ratefive.services.imports.subjects import subject
from ratefive.services.paging import Paging
from ratefive.services.site import Site
from ratefive.store import imports
from ratefive.store.database import Connection

PAGE_SIZE = 30


@dataclass(frozen=True)
class RowPage:
    rows: list[ImportedRow]
    films: dict[int, Film]  # the rows' matches and candidates, by id
    number: int  # from 1
    page_count: int


def find(site: Site, visitor: str, import_id: int) -> Import:
    with site.database.reading() as connection:
        return own_import(connection, visitor, import_id)


def page(site: Site, record: Import, outcomes: Collection[Outcome], number: int) -> RowPage:
    paging = Paging.of(record.count(*outcomes), number, PAGE_SIZE)
    with site.database.reading() as connection:
        rows = imports.page_of_rows(connection, record.id, outcomes, paging.start, PAGE_SIZE)
    named = (each for row in rows for each in (row.finding.film_id, *row.finding.candidates))
    return RowPage(rows, films_by_id(site, filter(None, named)), paging.number, paging.page_count)


def settle(site: Site, visitor: str, row_id: int, film_id: int | None) -> ImportedRow:
    """Say which candidate a doubtful row means, or None. It holds for all the visitor's files."""
    with site.database.writing() as connection:
        row = _own_row(connection, visitor, row_id)
        if row.finding.outcome is not Outcome.DOUBTFUL:
            raise BadInputError("That row is settled already; reload the page.")
        if film_id is not None and film_id not in row.finding.candidates:
            raise BadInputError("Choose one of those offered for this row, or none of them.")
        chosen = replace(
            row.finding, outcome=Outcome.NOT_IN_CATALOGUE, film_id=film_id, settled=True
        )
        doubtful = imports.rows_with(connection, visitor, [Outcome.DOUBTFUL])
        apply(connection, ((each, chosen) for each in _like(row, doubtful)))
    return row


def reopen(site: Site, visitor: str, row_id: int) -> ImportedRow:
    """Take a choice back, with the entry that it gave."""
    with site.database.writing() as connection:
        row = _own_row(connection, visitor, row_id)
        settled = _like(row, imports.settled_rows(connection, visitor))
        doubt = replace(row.finding, outcome=Outcome.DOUBTFUL, film_id=None, settled=False)
        _unmatch(connection, visitor, settled, doubt)
    return row


def reject(site: Site, visitor: str, row_id: int) -> ImportedRow:
    """Say that a row was given the wrong film. It waits for another, in later files too."""
    with site.database.writing() as connection:
        row = _own_row(connection, visitor, row_id)
        if not (film_id := row.finding.film_id):
            raise BadInputError("That row has no match any more; reload the page.")
        matched = _like(row, imports.rows_with(connection, visitor, MATCHED))
        alike = [each for each in matched if each.finding.film_id == film_id]
        ruled_out = Finding(Outcome.NOT_IN_CATALOGUE, candidates=(film_id,), settled=True)
        _unmatch(connection, visitor, alike, ruled_out)
    return row


def _unmatch(
    connection: Connection, visitor: str, rows: list[ImportedRow], finding: Finding
) -> None:
    imports.take_back_entries(connection, [row.id for row in rows])
    apply(connection, ((row, finding) for row in rows))
    weigh_again(connection, visitor, {row.finding.film_id for row in rows})


def _own_row(connection: Connection, visitor: str, row_id: int) -> ImportedRow:
    if found := imports.row(connection, visitor, row_id):
        return found
    raise NotFoundError("You have no such row; its import may have been undone.")


def _like(row: ImportedRow, rows: list[ImportedRow]) -> list[ImportedRow]:
    wanted = subject(row.said)
    return [each for each in rows if subject(each.said) == wanted]
