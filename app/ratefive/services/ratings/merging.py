"""Handing all that a guest has to the member who signs in on their device."""

from ratefive.store import entries, feeds, merging, visitors
from ratefive.store.database import Connection


def merge(connection: Connection, guest: str, member: str) -> None:
    """Both are visitors' keys. The guest is gone afterwards."""
    guest_id, member_id = visitors.find(connection, guest), visitors.find(connection, member)
    if guest_id is None or member_id is None:
        return
    film_ids = entries.by_film(connection, guest).keys()
    feeds.remove(connection, guest)  # or whoever has that address could read the member's lists
    visitors.tighten_age_limit(connection, member, visitors.age_limit(connection, guest))
    merging.hand_over(connection, guest_id, member_id)
    entries.recount(connection, member_id, film_ids)
    visitors.delete_visitor(connection, guest_id)
