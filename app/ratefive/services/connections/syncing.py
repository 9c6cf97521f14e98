"""Brings in what members' linked accounts say: on a schedule, or when one of them asks."""

from ratefive.domain.connections import Link
from ratefive.services.connections import status
from ratefive.services.site import Site
from ratefive.store import connections, imports, library_items
from ratefive.store.database import Connection


def ask(site: Site, link_id: int) -> None:
    """Returns at once. The schedule starts the sync within seconds."""
    status.note_asked(site, link_id)


def forget(site: Site, connection: Connection, link: Link, *, with_entries: bool) -> None:
    """For unlinking: call it in the transaction that deletes the link, before that.

    Entries that are kept stay as an ordinary import, which the member can undo.
    """
    current = connections.link(connection, link.id)  # a sync may have begun its import since
    if with_entries and current and current.import_id:
        imports.remove(connection, current.import_id)
    library_items.remove(connection, link.id)
    status.delete(site, link.id)
