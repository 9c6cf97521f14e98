"""Everyone's unmatched rows: what they ask of the catalogue, and trying them again."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from ratefive.imports import Finding, ImportedRow
from ratefive.personal import PersonalRow
from ratefive.services.catalogue.films import item_noun
from ratefive.services.catalogue.matching import match
from ratefive.services.imports.applying import apply, finding_from
from ratefive.services.imports.subjects import subject
from ratefive.services.progress import Report
from ratefive.services.site import Site
from ratefive.store import imports
from ratefive.store.database import in_batches

ROWS_PER_TRANSACTION = 500  # a visitor who rates meanwhile waits for one of these at most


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
    for share, rows in _waiting(site):
        report("Matching imports again", share)
        matches = match(site, [row.said for row in rows])
        changes = {
            row.id: (row, finding)
            for row, found in zip(rows, matches, strict=True)
            if (finding := finding_from(found, row.finding)) != row.finding
        }
        if changes:
            matched += _record(site, changes)
    return matched


def wanted_films(site: Site) -> list[WantedFilm]:
    """The films that visitors imported and the catalogue didn't match, the most wanted first."""
    named: dict[Hashable, PersonalRow] = {}
    wanting: defaultdict[Hashable, set[int]] = defaultdict(set)
    for _, rows in _waiting(site):
        for row in rows:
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


def _waiting(site: Site) -> Iterator[tuple[float, list[ImportedRow]]]:
    """In batches, each with the share that came before it."""
    noun = item_noun(site)
    with site.database.reading() as connection:
        row_ids = imports.waiting_ids(connection, noun)
    for number, batch in enumerate(in_batches(row_ids, ROWS_PER_TRANSACTION)):
        with site.database.reading() as connection:
            rows = imports.waiting_among(connection, batch)
        yield number * ROWS_PER_TRANSACTION / len(row_ids), rows


def _record(site: Site, changes: dict[int, tuple[ImportedRow, Finding]]) -> int:
    by_visitor: defaultdict[int, list[tuple[ImportedRow, Finding]]] = defaultdict(list)
    with site.database.writing() as connection:
        for row in imports.waiting_among(connection, list(changes)):
            as_matched, finding = changes[row.id]
            if row.finding == as_matched.finding:  # or its visitor has settled it meanwhile
                by_visitor[row.visitor_id].append((row, finding))
        for found in by_visitor.values():
            apply(connection, found)
    return sum(bool(finding.film_id) for found in by_visitor.values() for _, finding in found)
