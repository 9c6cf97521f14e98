"""Turns a row into an entry once its film is known: at import, by choice, or after a load."""

from collections.abc import Iterable
from dataclasses import replace

from ratefive.entries import Kind
from ratefive.imports import Claim, Finding, ImportedRow, Outcome
from ratefive.services.catalogue.matching import Match
from ratefive.services.imports.precedence import claim_of, overrides
from ratefive.store import imports
from ratefive.store.database import Connection


def finding_from(match: Match, earlier: Finding | None) -> Finding:
    """What the visitor has settled stands, unless a film turns up that they weren't offered."""
    offered = (None, *earlier.candidates) if earlier else ()
    if earlier and earlier.settled and (earlier.film_id or match.film_id in offered):
        return earlier
    return Finding(Outcome(match.reason or Outcome.ADDED), match.film_id, match.candidates)


def apply(connection: Connection, found: Iterable[tuple[ImportedRow, Finding]]) -> None:
    """Record one visitor's findings, and give an entry for each matched row that brings news."""
    rows = [replace(row, finding=finding) for row, finding in found]
    if not rows:
        return
    film_ids = {row.finding.film_id for row in rows if row.finding.film_id}
    standing = imports.standing_claims(connection, rows[0].visitor_id, film_ids)
    news = []
    for place, row in enumerate(rows):
        if film_id := row.finding.film_id:
            outcome = _weigh(claim_of(row), standing.get(film_id))
            rows[place] = replace(row, finding=replace(row.finding, outcome=outcome))
            if outcome in (Outcome.ADDED, Outcome.UPDATED):
                standing[film_id] = claim_of(row)
                news.append(row)
    imports.put_findings(connection, rows)
    imports.give_entries(connection, news)


def _weigh(imported: Claim, standing: Claim | None) -> Outcome:
    if standing is None:
        return Outcome.ADDED
    if (imported.kind, imported.stars) == (standing.kind, standing.stars):
        return Outcome.KNOWN
    if not overrides(imported, standing):
        return Outcome.OVERRULED
    return Outcome.ADDED if standing.kind is Kind.UNSEEN else Outcome.UPDATED
