"""Which of a visitor's entries for one film count.

No entry ever changes another. What counts is worked out from all of them, so deleting one, or a
whole import, leaves things as if it had never been given.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from ratefive.domain.entries import Entry, Kind, Removal
from ratefive.domain.imports import Outcome

# Each kind is hidden while one of these stands. Remove that one, and it shows again.
_HIDDEN_BY = {
    Kind.RATED: (),
    Kind.DISMISSED: (Kind.RATED, Kind.WATCHLIST),
    Kind.SEEN: (Kind.RATED,),
    Kind.WATCHLIST: (Kind.RATED, Kind.SEEN, Kind.DISMISSED),
    Kind.UNSEEN: (Kind.RATED, Kind.SEEN, Kind.DISMISSED, Kind.WATCHLIST),
}
# These are wishes, so they show all the same if they came later: to see a film again, say.
_WISHES = {Kind.WATCHLIST, Kind.DISMISSED}


@dataclass(frozen=True)
class Verdict:
    standing: dict[Kind, Entry]  # the latest word of each kind, unless it was removed
    counting: list[Entry]  # those of them that no other hides
    outcomes: dict[int, Outcome]  # for each entry from a file, by its id


def weigh(entries: Iterable[Entry]) -> Verdict:
    """`entries` are all that one visitor has for one film."""
    in_order = sorted(entries, key=arrival)
    removals = [(each, each.removal) for each in in_order if each.removal]
    removed = {entry_id for _, removal in removals for entry_id in removal.entry_ids}
    removed_at = {
        (each.kind, stars): each.arrived_at
        for each, removal in removals
        for stars in removal.imported_stars
    }
    standing: dict[Kind, Entry] = {}
    outcomes: dict[int, Outcome] = {}
    for entry in in_order:
        if entry.row_id:
            when = removed_at.get((entry.kind, entry.stars))
            is_removed = entry.id in removed or (when and not _dated_after(entry, when))
            outcome = Outcome.REMOVED if is_removed else _outcome(entry, standing.get(entry.kind))
            outcomes[entry.id] = outcome
            if outcome in (Outcome.ADDED, Outcome.UPDATED):
                standing[entry.kind] = entry
        elif not entry.removal and entry.id not in removed:
            standing[entry.kind] = entry
    counting = [entry for entry in standing.values() if not _is_hidden(entry, standing)]
    for entry in standing.values():
        if entry.id in outcomes and entry not in counting:
            outcomes[entry.id] = Outcome.OVERRULED
    return Verdict(standing, counting, outcomes)


def removal_of(kind: Kind, entries: Iterable[Entry]) -> Removal:
    """Takes back all of one kind. It is whole in itself, so earlier removals may be pruned."""
    own = [each for each in entries if each.kind is kind]
    stars = {each.stars for each in own if each.row_id}
    stars.update(*(each.removal.imported_stars for each in own if each.removal))
    return Removal([each.id for each in own], list(stars))


def arrival(entry: Entry) -> tuple[datetime, int, int]:
    return entry.arrived_at, entry.row_id or 0, entry.id


def _outcome(imported: Entry, standing: Entry | None) -> Outcome:
    if standing is None:
        return Outcome.ADDED
    if imported.stars == standing.stars:
        # Such as a film that was watched again since, and so leaves the watchlist again.
        return Outcome.UPDATED if _dated_after(imported, standing.arrived_at) else Outcome.KNOWN
    return Outcome.UPDATED if _is_later(imported, standing) else Outcome.OVERRULED


def _is_hidden(entry: Entry, standing: Mapping[Kind, Entry]) -> bool:
    others = (standing[kind] for kind in _HIDDEN_BY[entry.kind] if kind in standing)
    return any(not _shows_beside(entry, other) for other in others)


def _shows_beside(entry: Entry, other: Entry) -> bool:
    if entry.kind not in _WISHES:
        return False
    if other.kind in _WISHES or (entry.is_from_a_page and other.is_from_a_page):
        return _is_later(entry, other)
    if entry.is_from_a_page:
        return arrival(entry) > arrival(other)
    return other.date is not None and _dated_after(entry, other.date)


def _is_later(entry: Entry, other: Entry) -> bool:
    if entry.date and other.date and entry.date != other.date:
        return entry.date > other.date
    # The dates don't tell. A later file corrects an earlier one, but may be older than a click.
    return (entry.is_from_a_page, arrival(entry)) > (other.is_from_a_page, arrival(other))


def _dated_after(entry: Entry, moment: datetime) -> bool:
    return entry.date is not None and entry.date > moment
