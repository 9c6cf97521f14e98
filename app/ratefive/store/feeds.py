"""The secret in the address of a visitor's lists."""

from sqlalchemy import Connection, delete, insert, select

from ratefive.store.tables import feeds, visitors
from ratefive.store.visitors import find_or_create, id_of


def token_of(connection: Connection, key: str) -> str | None:
    return connection.scalar(select(feeds.c.token).where(feeds.c.visitor_id == id_of(key)))


def owner_of(connection: Connection, token: str) -> str | None:
    """The visitor's key."""
    return connection.scalar(select(visitors.c.key).join(feeds).where(feeds.c.token == token))


def add(connection: Connection, key: str, token: str) -> None:
    visitor_id = find_or_create(connection, key)
    connection.execute(insert(feeds).values(visitor_id=visitor_id, token=token))


def remove(connection: Connection, key: str) -> None:
    connection.execute(delete(feeds).where(feeds.c.visitor_id == id_of(key)))
