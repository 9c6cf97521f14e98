"""Which of a visitor's entries for one film count.

No entry ever changes another. What counts is worked out from all of them, so deleting one, or a
whole import, leaves things as if it had never been given.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from ratefive.entries import Entry, Kind
from ratefive.imports import Outcome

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
    standing: dict[Kind, Entry] = {}
    outcomes: dict[int, Outcome] = {}
    from_files: list[Entry] = []
    removed_at: dict[tuple[Kind, float | None], datetime] = {}
    for entry in sorted(entries, key=arrival):
        if entry.is_removal:
            standing.pop(entry.kind, None)
            for earlier in (each for each in from_files if each.kind is entry.kind):
                outcomes[earlier.id] = Outcome.REMOVED
                removed_at[earlier.kind, earlier.stars] = entry.arrived_at
        elif entry.row_id is None:
            standing[entry.kind] = entry
        else:
            from_files.append(entry)
            removal = removed_at.get((entry.kind, entry.stars))
            outcomes[entry.id] = _outcome(entry, standing.get(entry.kind), removal)
            if outcomes[entry.id] in (Outcome.ADDED, Outcome.UPDATED):
                standing[entry.kind] = entry
    counting = [entry for entry in standing.values() if not _is_hidden(entry, standing)]
    for entry in standing.values():
        if entry.id in outcomes and entry not in counting:
            outcomes[entry.id] = Outcome.OVERRULED
    return Verdict(standing, counting, outcomes)


def arrival(entry: Entry) -> tuple[datetime, int, int]:
    return entry.arrived_at, entry.row_id or 0, entry.id


def _outcome(imported: Entry, standing: Entry | None, removed_at: datetime | None) -> Outcome:
    if standing is None:
        is_a_repeat = removed_at is not None and not _dated_after(imported, removed_at)
        return Outcome.REMOVED if is_a_repeat else Outcome.ADDED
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
    # A file may date a film by when it was first listed, so its dates settle nothing here.
    return entry.is_from_a_page and arrival(entry) > arrival(other)


def _is_later(entry: Entry, other: Entry) -> bool:
    if entry.date and other.date and entry.date != other.date:
        return entry.date > other.date
    # The dates don't tell. A later file corrects an earlier one, but may be older than a click.
    return (entry.is_from_a_page, arrival(entry)) > (other.is_from_a_page, arrival(other))


def _dated_after(entry: Entry, moment: datetime) -> bool:
    return entry.date is not None and entry.date > moment
