"""Which of two answers about one film counts: in one file, on import, and on signing in."""

from datetime import UTC, datetime

from ratefive.entries import Kind
from ratefive.imports import Claim
from ratefive.personal import PersonalRow

# In a file, a later step replaces an earlier one whatever the dates say, since files often date
# a film by when it was first listed.
_STEPS = {Kind.UNSEEN: 0, Kind.WATCHLIST: 1, Kind.SEEN: 2, Kind.DISMISSED: 3, Kind.RATED: 4}
_CHANGE_OF_MIND = {Kind.WATCHLIST, Kind.DISMISSED}  # which can go either way


def rank_in_file(row: PersonalRow, *, is_current: bool = False) -> tuple[int, bool, datetime]:
    """The higher counts: the row that says more, then a zip's current rating, then the later."""
    return _STEPS[row.kind], is_current, row.date or datetime.min.replace(tzinfo=UTC)


def overrides(imported: Claim, standing: Claim) -> bool:
    answered_since = standing.given_here and standing.arrived_at > imported.arrived_at
    if answered_since and standing.kind is not Kind.UNSEEN:
        return False
    return _outweighs(imported, standing)


def repeats(imported: Claim, removed: Claim) -> bool:
    """Whether a file only says again what an earlier one said, and the visitor then removed."""
    is_news = imported.date is not None and imported.date > removed.arrived_at
    return (imported.kind, imported.stars) == (removed.kind, removed.stars) and not is_news


def wins_merge(one: Claim, other: Claim) -> bool:
    """Between answers that one person gave as two visitors, each unaware of the other."""
    if one.given_here and other.given_here:
        return _rank_on_pages(one) > _rank_on_pages(other)
    is_challenger = other.given_here or (not one.given_here and one.arrived_at > other.arrived_at)
    return _outweighs(one, other) if is_challenger else not _outweighs(other, one)


def _outweighs(imported: Claim, standing: Claim) -> bool:
    if imported.kind is not standing.kind and {imported.kind, standing.kind} != _CHANGE_OF_MIND:
        return _STEPS[imported.kind] > _STEPS[standing.kind]
    if imported.date and standing.date and imported.date != standing.date:
        return imported.date > standing.date
    # The dates don't tell. A later file corrects an earlier one, but may be older than a click.
    return not standing.given_here and imported.arrived_at >= standing.arrived_at


def _rank_on_pages(claim: Claim) -> tuple[bool, bool, datetime]:
    """There, only stars replace stars, and "haven't seen it" replaces nothing."""
    return claim.kind is Kind.RATED, claim.kind is not Kind.UNSEEN, claim.arrived_at
