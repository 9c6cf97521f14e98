"""The name by which a proxy signs each member in."""

from sqlalchemy import Connection, delete, insert

from ratefive.store.tables import proxy_names


def put(connection: Connection, member_id: int, name: str) -> None:
    """It replaces the name that the member had."""
    remove(connection, member_id)
    connection.execute(insert(proxy_names).values(member_id=member_id, name=name))


def remove(connection: Connection, member_id: int, *, unless: str | None = None) -> None:
    theirs = delete(proxy_names).filter_by(member_id=member_id)
    connection.execute(theirs.where(proxy_names.c.name.is_distinct_from(unless)))
