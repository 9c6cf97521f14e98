"""Turns a row into an entry once its film is known: at import, by choice, or after a load."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from ratefive.entries import Kind
from ratefive.imports import Claim, Finding, ImportedRow, Outcome
from ratefive.precedence import overrides, repeats
from ratefive.services.catalogue.matching import Match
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
    found = list(found)
    if not found:
        return
    visitor_id = found[0][0].visitor_id
    film_ids = {finding.film_id for _, finding in found if finding.film_id}
    standing = imports.standing_claims(connection, visitor_id, film_ids)
    removed = _removed_claims(connection, visitor_id)
    changed, news = [], []
    for stored, finding in found:
        row = _with(stored, finding)
        if film_id := finding.film_id:
            claim = row.claim
            outcome = _weigh(claim, standing.get(film_id), removed.get(film_id, ()))
            if outcome is not finding.outcome:
                row = _with(stored, replace(finding, outcome=outcome))
            if outcome in (Outcome.ADDED, Outcome.UPDATED):
                standing[film_id] = claim
                news.append(row)
        if row is not stored:
            changed.append(row)
    imports.put_findings(connection, changed)
    imports.give_entries(connection, news)


def weigh_again(connection: Connection, visitor: str, film_ids: Collection[int | None]) -> None:
    """These films have lost an entry, so the rows that gave way to it have their turn."""
    passed_over = imports.rows_with(connection, visitor, (Outcome.KNOWN, Outcome.OVERRULED))
    apply(
        connection, ((row, row.finding) for row in passed_over if row.finding.film_id in film_ids)
    )


def _with(row: ImportedRow, finding: Finding) -> ImportedRow:
    return row if finding == row.finding else replace(row, finding=finding)


def _removed_claims(connection: Connection, visitor_id: int) -> dict[int | None, list[Claim]]:
    claims: defaultdict[int | None, dict[object, Claim]] = defaultdict(dict)
    for row in imports.removed_rows(connection, visitor_id):
        claims[row.finding.film_id][row.said.kind, row.said.stars] = row.claim  # the latest of each
    return {film_id: list(each.values()) for film_id, each in claims.items()}


def _weigh(imported: Claim, standing: Claim | None, removed: Sequence[Claim]) -> Outcome:
    is_given_again = standing is not None and standing.kind is imported.kind
    if not is_given_again and any(repeats(imported, each) for each in removed):
        return Outcome.REMOVED
    if standing is None:
        return Outcome.ADDED
    if (imported.kind, imported.stars) == (standing.kind, standing.stars):
        return Outcome.KNOWN
    if not overrides(imported, standing):
        return Outcome.OVERRULED
    return Outcome.ADDED if standing.kind is Kind.UNSEEN else Outcome.UPDATED
