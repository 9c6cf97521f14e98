"""Each visitor's last visit."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, exists, select, update

from ratefive.store.tables import members, visitors


def any_before(connection: Connection, keys: Collection[str], moment: datetime) -> bool:
    found = exists().where(visitors.c.key.in_(keys), visitors.c.last_visit_at < moment)
    return bool(connection.scalar(select(found)))


def record(connection: Connection, keys: Collection[str], moment: datetime) -> None:
    connection.execute(
        update(visitors).where(visitors.c.key.in_(keys)).values(last_visit_at=moment)
    )


def guests_absent_since(connection: Connection, moment: datetime) -> list[int]:
    return list(connection.scalars(select(visitors.c.id).where(_is_absent_guest(moment))))


def delete_if_absent_since(connection: Connection, visitor_id: int, moment: datetime) -> None:
    connection.execute(delete(visitors).filter_by(id=visitor_id).where(_is_absent_guest(moment)))


def _is_absent_guest(moment: datetime) -> ColumnElement[bool]:
    return (visitors.c.last_visit_at < moment) & visitors.c.id.not_in(select(members.c.visitor_id))
