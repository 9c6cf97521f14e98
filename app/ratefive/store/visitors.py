"""Visitors: guests and members alike. Each has a secret key."""

from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, select, update

from ratefive.domain.ages import strictest
from ratefive.store import connections
from ratefive.store.tables import visitors

# Built once: most requests run them, and building takes longer than running.
_ID = select(visitors.c.id).where(visitors.c.key == bindparam("key"))
_AGE_LIMIT = _ID.with_only_columns(visitors.c.age_limit)


def find(connection: Connection, key: str) -> int | None:
    found: int | None = connection.scalar(_ID, {"key": key})
    return found


def created_at(connection: Connection, key: str) -> datetime | None:
    found: datetime | None = connection.scalar(select(visitors.c.created_at).filter_by(key=key))
    return found


def age_limit(connection: Connection, key: str) -> int | None:
    found: int | None = connection.scalar(_AGE_LIMIT, {"key": key})
    return found


def set_age_limit(connection: Connection, key: str, age: int | None) -> None:
    if age is not None:
        find_or_create(connection, key)
    connection.execute(update(visitors).filter_by(key=key).values(age_limit=age))


def tighten_age_limit(connection: Connection, key: str, age: int | None) -> None:
    set_age_limit(connection, key, strictest(age, age_limit(connection, key)))


def change_key(connection: Connection, visitor_id: int, key: str) -> None:
    connection.execute(update(visitors).filter_by(id=visitor_id).values(key=key))


def delete_visitor(connection: Connection, visitor_id: int) -> None:
    """Foreign keys take all else that is theirs along."""
    connections.remove_links_of(connection, visitor_id)
    connection.execute(delete(visitors).filter_by(id=visitor_id))


def find_or_create(connection: Connection, key: str) -> int:
    if (found := find(connection, key)) is not None:
        return found
    now = datetime.now(UTC)
    added = insert(visitors).values(key=key, created_at=now, last_visit_at=now)
    return int(connection.execute(added.returning(visitors.c.id)).scalar_one())


def id_of(key: str) -> ColumnElement[int]:
    return select(visitors.c.id).filter_by(key=key).scalar_subquery()
