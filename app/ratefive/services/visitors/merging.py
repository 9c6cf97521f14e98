"""Handing all that a guest has to the member who signs in on their device."""

from collections.abc import Iterator

from ratefive.entries import Entry
from ratefive.precedence import weigh
from ratefive.store import entries, feeds, merging, visitors
from ratefive.store.database import Connection


def merge(connection: Connection, guest: str, member: str) -> None:
    """Both are visitors' keys. The guest is gone afterwards."""
    guest_id, member_id = visitors.find(connection, guest), visitors.find(connection, member)
    if guest_id is None or member_id is None:
        return
    guests = entries.by_film(connection, guest)
    members = entries.by_film(connection, member, guests)
    sides = [(guests[film_id], members[film_id]) for film_id in members]
    sides += [(theirs, ours) for ours, theirs in sides]
    entries.remove_all(connection, [each.id for pair in sides for each in _removed_in_vain(*pair)])
    feeds.remove(connection, guest)  # or whoever has that address could read the member's lists
    merging.hand_over(connection, guest_id, member_id)
    entries.recount(connection, member_id, members)
    visitors.delete_visitor(connection, guest_id)


def _removed_in_vain(ours: list[Entry], theirs: list[Entry]) -> Iterator[Entry]:
    """What one side removed must not take the other's along, unless the same file gave both."""
    standing = weigh(ours).standing
    imported = {(each.kind, each.stars) for each in ours if each.row_id}
    for kind, entry in weigh(theirs).standing.items():
        if kind not in standing and not (entry.row_id and (kind, entry.stars) in imported):
            yield from (each for each in ours if each.kind is kind)
