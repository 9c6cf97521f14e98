"""Movie nights, and the seats that people have taken at them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from ratefive.store.tables import entries, nights, seats, visitors
from ratefive.store.visitors import find_or_create

# Built once, as every picks page runs it.
_TOKENS = (
    select(nights.c.token)
    .select_from(nights.join(seats).join(visitors, seats.c.visitor_id == visitors.c.id))
    .where(visitors.c.key == bindparam("key"))
    .order_by(seats.c.id.desc())
)


@dataclass(frozen=True)
class Seat:
    id: int
    visitor: str  # the secret key in their cookie
    name: str
    is_host: bool
    age_limit: int | None


@dataclass(frozen=True)
class Night:
    id: int
    token: str
    steering: Mapping[str, Any]
    started_at: datetime
    seats: list[Seat]  # in the order of joining

    @property
    def host(self) -> Seat:
        return next(seat for seat in self.seats if seat.is_host)

    def seat_of(self, visitor: str) -> Seat | None:
        return next((seat for seat in self.seats if seat.visitor == visitor), None)


def find(connection: Connection, token: str) -> Night | None:
    night = connection.execute(select(nights).filter_by(token=token)).one_or_none()
    if night is None:
        return None
    is_host = visitors.c.id == night.host_id
    query = (
        select(seats.c.id, visitors.c.key, seats.c.name, is_host, visitors.c.age_limit)
        .join_from(seats, visitors)
        .where(seats.c.night_id == night.id)
        .order_by(seats.c.id)
    )
    taken = [Seat(*row) for row in connection.execute(query)]
    return Night(night.id, token, night.steering, night.started_at, taken)


def tokens_of(connection: Connection, visitor: str) -> list[str]:
    """The nights at which the visitor has a seat, the one joined last first."""
    return list(connection.scalars(_TOKENS, {"key": visitor}))


def entries_stamp(connection: Connection, night_id: int) -> tuple[int, int | None]:
    """Changes whenever anyone at the night gives an entry or takes one back."""
    theirs = entries.c.visitor_id.in_(select(seats.c.visitor_id).filter_by(night_id=night_id))
    query = select(func.count(), func.max(entries.c.id)).where(theirs)
    count, newest = connection.execute(query).one()
    return count, newest


def add_night(connection: Connection, token: str, host: str) -> int:
    added = insert(nights).values(
        token=token,
        host_id=find_or_create(connection, host),
        steering={},
        started_at=datetime.now(UTC),
    )
    return int(connection.execute(added.returning(nights.c.id)).scalar_one())


def set_steering(connection: Connection, night_id: int, steering: Mapping[str, Any]) -> None:
    connection.execute(update(nights).filter_by(id=night_id).values(steering=steering))


def delete_night(connection: Connection, night_id: int) -> None:
    connection.execute(delete(nights).filter_by(id=night_id))


def add_seat(connection: Connection, night_id: int, visitor: str, name: str) -> None:
    visitor_id = find_or_create(connection, visitor)
    connection.execute(insert(seats).values(night_id=night_id, visitor_id=visitor_id, name=name))


def delete_seat(connection: Connection, seat_id: int) -> None:
    connection.execute(delete(seats).filter_by(id=seat_id))
