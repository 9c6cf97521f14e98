"""Turns a row into an entry once its film is known: at import, by choice, or after a load."""

from collections.abc import Iterable
from dataclasses import replace

from ratefive.domain.imports import Finding, ImportedRow, Outcome
from ratefive.services.matching.matcher import Match
from ratefive.store import entries, imports
from ratefive.store.database import Connection


def finding_from(match: Match, earlier: Finding | None) -> Finding:
    """What the visitor has settled stands, unless a film turns up that they weren't offered."""
    if match.ruled_out and not (earlier and earlier.settled):
        earlier = Finding(Outcome.NOT_IN_CATALOGUE, candidates=match.ruled_out, settled=True)
    offered = (None, *earlier.candidates) if earlier else ()
    if earlier and earlier.settled and (earlier.film_id or match.film_id in offered):
        return earlier
    return Finding(Outcome(match.reason or Outcome.ADDED), match.film_id, match.candidates)


def apply(connection: Connection, found: Iterable[tuple[ImportedRow, Finding]]) -> None:
    """Record one visitor's findings. A row's entry moves to its new film, or goes with its old."""
    changes = list(found)
    if not changes:
        return
    before = [row for row, _ in changes]
    after = [replace(row, finding=finding) for row, finding in changes]
    imports.take_back_entries(connection, [row.id for row in before])
    imports.put_findings(
        connection, [new for old, new in zip(before, after, strict=True) if new != old]
    )
    imports.give_entries(connection, [row for row in after if row.finding.film_id])
    film_ids = {row.finding.film_id for row in (*before, *after) if row.finding.film_id}
    entries.recount(connection, before[0].visitor_id, film_ids)
