"""Everyone's unmatched rows: what they ask of the catalogue, and trying them again."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import groupby

from ratefive.domain.connections import MEDIA_SERVICES
from ratefive.domain.dedupe import subject
from ratefive.domain.imports import Finding, ImportedRow
from ratefive.domain.personal import PersonalRow
from ratefive.services.catalogue.films import item_noun
from ratefive.services.connections import library
from ratefive.services.imports.applying import apply, finding_from
from ratefive.services.jobs.progress import Report
from ratefive.services.matching.matcher import match
from ratefive.services.site import Site
from ratefive.store import imports
from ratefive.store.database import in_batches

ROWS_PER_TRANSACTION = 500  # a visitor who rates meanwhile waits for one of these at most
_MEDIA_SOURCES = {service.title() for service in MEDIA_SERVICES}  # an export keeps a row's source


@dataclass(frozen=True)
class WantedFilm:
    title: str  # empty if the file gave only an id
    year: int | None
    imdb_id: str | None
    tmdb_id: int | None
    movielens_id: int | None
    wanted_by: int  # visitors


def match_again(site: Site, report: Report) -> int:
    """Returns how many rows have found their film."""
    matched = 0
    for rows in _waiting_by_import(site, report):
        with site.database.reading() as connection:
            owner = imports.owner(connection, rows[0].import_id)
        if owner is None:  # it has been undone meanwhile
            continue
        matches = match(library.as_seen_by(site, owner), [row.said for row in rows])
        changes = [
            (row, finding)
            for row, found in zip(rows, matches, strict=True)
            # The doubt may have come from a row that is matched, and so is not among these.
            if not (found.is_near and found.film_id in row.finding.candidates)
            and (finding := finding_from(found, row.finding)) != row.finding
        ]
        for batch in in_batches(changes, ROWS_PER_TRANSACTION):
            matched += _record(site, {row.id: (row, finding) for row, finding in batch})
    return matched


def wanted_films(site: Site) -> list[WantedFilm]:
    """The films that visitors imported and the catalogue didn't match, the most wanted first."""
    named: dict[Hashable, PersonalRow] = {}
    wanting: defaultdict[Hashable, set[int]] = defaultdict(set)
    for _, row in _waiting(site):
        if row.said.source in _MEDIA_SOURCES:  # what a server holds is not told to Wikidata
            continue
        film = subject(row.said)
        named.setdefault(film, row.said)
        wanting[film].add(row.visitor_id)
    wanted = (
        WantedFilm(
            row.title, row.year, row.imdb_id, row.tmdb_id, row.movielens_id, len(wanting[film])
        )
        for film, row in named.items()
    )
    return sorted(wanted, key=lambda film: -film.wanted_by)


def _waiting_by_import(site: Site, report: Report) -> Iterator[list[ImportedRow]]:
    """A file's rows are matched together, as one can be another's rival."""
    for _, of_import in groupby(_waiting(site), key=lambda each: each[1].import_id):
        shares, rows = zip(*of_import, strict=True)
        report("Matching imports again", shares[0])
        yield list(rows)


def _waiting(site: Site) -> Iterator[tuple[float, ImportedRow]]:
    """Each with the share of the rows that came before its batch."""
    noun = item_noun(site)
    with site.database.reading() as connection:
        row_ids = imports.waiting_ids(connection, noun)
    for number, batch in enumerate(in_batches(row_ids, ROWS_PER_TRANSACTION)):
        with site.database.reading() as connection:
            rows = imports.waiting_among(connection, batch)
        yield from ((number * ROWS_PER_TRANSACTION / len(row_ids), row) for row in rows)


def _record(site: Site, changes: dict[int, tuple[ImportedRow, Finding]]) -> int:
    """The rows are one import's, and so one visitor's."""
    with site.database.writing() as connection:
        found = [
            (row, changes[row.id][1])
            for row in imports.waiting_among(connection, list(changes))
            if row.finding == changes[row.id][0].finding  # or its visitor has settled it meanwhile
        ]
        apply(connection, found)
    return sum(bool(finding.film_id) for _, finding in found)
