"""The visitors as the admin sees them: who and how active, never what they said."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, Select, String, cast, func, literal, select

from ratefive.store.entries import IS_CURRENT_RATING
from ratefive.store.tables import LARGEST_ID, entries, members, visitors


@dataclass(frozen=True)
class Listed:
    id: int
    name: str | None  # a guest has none
    created_at: datetime
    rating_count: int

    @property
    def label(self) -> str:
        return self.name or f"Guest {self.id}"


def count(connection: Connection, folded_text: str) -> int:
    query = _matching(folded_text).with_only_columns(func.count())
    return int(connection.execute(query).scalar_one())


def listed(connection: Connection, folded_text: str, start: int, most: int) -> list[Listed]:
    """Members by name, then guests, the newest first."""
    query = _matching(folded_text).order_by(
        members.c.folded_name.nulls_last(), visitors.c.id.desc()
    )
    return [Listed(*row) for row in connection.execute(query.offset(start).limit(most))]


def one(connection: Connection, visitor_id: int) -> Listed | None:
    if visitor_id > LARGEST_ID:
        return None
    row = connection.execute(_matching("").where(visitors.c.id == visitor_id)).one_or_none()
    return Listed(*row) if row else None


def _matching(folded_text: str) -> Select[int, str | None, datetime, int]:
    ratings = select(func.count()).where(entries.c.visitor_id == visitors.c.id, IS_CURRENT_RATING)
    label = func.coalesce(members.c.folded_name, literal("guest ") + cast(visitors.c.id, String))
    return (
        select(visitors.c.id, members.c.name, visitors.c.created_at, ratings.scalar_subquery())
        .select_from(visitors.outerjoin(members))
        .where(label.contains(folded_text, autoescape=True))
    )
