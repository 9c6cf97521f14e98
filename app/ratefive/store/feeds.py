"""The secret in the address of a visitor's lists."""

from sqlalchemy import Connection, delete, insert, select

from ratefive.store.tables import feeds, visitors
from ratefive.store.visitors import find_or_create, id_of


def token_of(connection: Connection, key: str) -> str | None:
    query = select(feeds.c.token).where(feeds.c.visitor_id == id_of(key))
    token: str | None = connection.scalar(query)
    return token


def owner_of(connection: Connection, token: str) -> str | None:
    """The visitor's key."""
    query = select(visitors.c.key).join(feeds).where(feeds.c.token == token)
    key: str | None = connection.scalar(query)
    return key


def add(connection: Connection, key: str, token: str) -> None:
    visitor_id = find_or_create(connection, key)
    connection.execute(insert(feeds).values(visitor_id=visitor_id, token=token))


def remove(connection: Connection, key: str) -> None:
    connection.execute(delete(feeds).where(feeds.c.visitor_id == id_of(key)))
