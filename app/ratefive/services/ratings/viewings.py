"""Asking "How was it?" about a film that a visitor set out to watch."""

from collections.abc import Iterable
from datetime import UTC, datetime

from ratefive.store import viewings
from ratefive.store.database import Connection


def note(connection: Connection, visitor_keys: Iterable[str], film_id: int) -> None:
    """These visitors start the film now. It runs in the caller's write transaction."""
    for key in visitor_keys:
        viewings.put(connection, key, film_id, datetime.now(UTC))
