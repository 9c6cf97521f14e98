"""Counters that all workers share, such as one client's attempts to sign in."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, delete, func, insert, select

from ratefive.store.tables import attempts


def take(connection: Connection, counter: str, limit: int, window: timedelta) -> int | None:
    """Count one more attempt and return its id, unless the window holds `limit` already."""
    now = datetime.now(UTC)
    connection.execute(delete(attempts).where(attempts.c.expires_at <= now))
    made = connection.execute(select(func.count()).where(attempts.c.counter == counter))
    if made.scalar_one() >= limit:
        return None
    added = insert(attempts).values(counter=counter, expires_at=now + window)
    return int(connection.execute(added.returning(attempts.c.id)).scalar_one())


def give_back(connection: Connection, attempt_ids: list[int]) -> None:
    connection.execute(delete(attempts).where(attempts.c.id.in_(attempt_ids)))


def forget(connection: Connection, counter: str) -> None:
    connection.execute(delete(attempts).filter_by(counter=counter))
