"""Handing all that a guest has to the member who signs in on their device."""

from collections.abc import Iterator

from ratefive.precedence import wins_merge
from ratefive.store import feeds, imports, merging, visitors
from ratefive.store.database import Connection


def merge(connection: Connection, guest: str, member: str) -> None:
    """Both are visitors' keys. The guest is gone afterwards."""
    guest_id, member_id = visitors.find(connection, guest), visitors.find(connection, member)
    if guest_id is None or member_id is None:
        return
    buried = list(_winners_that_would_be_buried(connection, guest, member))
    feeds.remove(connection, guest)  # or whoever has that address could read the member's lists
    merging.hand_over(connection, guest_id, member_id)
    merging.lift(connection, buried)
    visitors.delete_visitor(connection, guest_id)


def _winners_that_would_be_buried(connection: Connection, guest: str, member: str) -> Iterator[int]:
    """A film's entry with the highest id counts, but an import can store an old answer late."""
    ours, theirs = (visitors.current_entries(connection, key) for key in (guest, member))
    both = ours.keys() & theirs.keys()
    our_claims, their_claims = (
        imports.standing_claims(connection, visitors.id_of(key), both) for key in (guest, member)
    )
    for film_id in both:
        winner, loser = ours[film_id], theirs[film_id]
        if not wins_merge(our_claims[film_id], their_claims[film_id]):
            winner, loser = loser, winner
        if winner.id < loser.id:
            yield winner.id
