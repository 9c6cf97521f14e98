"""Which of two answers about one film counts."""

from collections.abc import Hashable, Iterable

from ratefive.entries import Kind
from ratefive.films import outside_ids
from ratefive.imports import Claim, ImportedRow
from ratefive.personal import PersonalRow
from ratefive.services.catalogue.names import name_key

# A later step replaces an earlier one whatever the dates say, since files often date a film by
# when it was first listed.
_STEPS = {Kind.UNSEEN: 0, Kind.WATCHLIST: 1, Kind.SEEN: 2, Kind.DISMISSED: 3, Kind.RATED: 4}
_CHANGE_OF_MIND = {Kind.WATCHLIST, Kind.DISMISSED}  # which can go either way


def claim_of(row: ImportedRow) -> Claim:
    return Claim(row.said.kind, row.said.stars, row.said.date, row.imported_at)


def overrides(imported: Claim, standing: Claim) -> bool:
    answered_since = standing.given_here and standing.arrived_at > imported.arrived_at
    if answered_since and standing.kind is not Kind.UNSEEN:
        return False
    if imported.kind is not standing.kind and {imported.kind, standing.kind} != _CHANGE_OF_MIND:
        return _STEPS[imported.kind] > _STEPS[standing.kind]
    if imported.date and standing.date and imported.date != standing.date:
        return imported.date > standing.date
    # The dates don't tell. A later file corrects an earlier one, but may be older than a click.
    return not standing.given_here and imported.arrived_at >= standing.arrived_at


def subject(row: PersonalRow) -> Hashable:
    """Equal for rows that name their film in the same way, in whichever file."""
    ids = outside_ids(row)
    return ids[0] if ids else (name_key(row.title, keep_article=True), row.year, row.is_film)


def those_that_count(rows: Iterable[ImportedRow]) -> list[PersonalRow]:
    """One for each film, among one visitor's unmatched rows."""
    counting: dict[Hashable, ImportedRow] = {}
    for row in rows:
        film = subject(row.said)
        if film not in counting or overrides(claim_of(row), claim_of(counting[film])):
            counting[film] = row
    return [row.said for row in counting.values()]
