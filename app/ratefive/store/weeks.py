"""The picks that a visitor has been shown, on the page and in their feed."""

from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, false, insert, null, select, union_all, update

from ratefive.store.tables import shown_picks, visitors, weekly_fives
from ratefive.store.visitors import find, id_of


class Shown(NamedTuple):
    day: date
    is_steered: bool
    film_ids: list[int]
    made_from: str | None  # None for a feed's entry


class FeedPick(NamedTuple):
    title: str
    reason: str
    named_id: int | None  # the visitor's own film, if the reason names one


class FeedEntry(NamedTuple):
    week: date
    made_at: datetime
    picks: dict[int, FeedPick]  # by film id, in order


# Built once: the picks page runs them, and building takes longer than running.
_VISITOR = select(visitors.c.id).where(visitors.c.key == bindparam("key")).scalar_subquery()
_SHOWN = union_all(
    select(
        shown_picks.c.day,
        shown_picks.c.is_steered,
        shown_picks.c.movie_ids,
        shown_picks.c.made_from,
    ).where(shown_picks.c.visitor_id == _VISITOR),
    select(weekly_fives.c.week, false(), weekly_fives.c.movie_ids, null()).where(
        weekly_fives.c.visitor_id == _VISITOR
    ),
)
_REPLACE = update(shown_picks).where(
    shown_picks.c.visitor_id == _VISITOR,
    shown_picks.c.day == bindparam("on"),
    shown_picks.c.is_steered == bindparam("steered"),
)


def shown(connection: Connection, key: str) -> list[Shown]:
    """The oldest first. A feed's entry counts as shown first thing on its Monday."""
    found = [Shown(*row) for row in connection.execute(_SHOWN, {"key": key})]
    return sorted(found, key=lambda each: (each.day, each.made_from is not None, each.is_steered))


def put_shown(connection: Connection, key: str, last: Shown, *, forget_before: date) -> None:
    """A day keeps one steered list and one unsteered."""
    values = {"movie_ids": last.film_ids, "made_from": last.made_from}
    which = {"key": key, "on": last.day, "steered": last.is_steered}
    if connection.execute(_REPLACE, which | values).rowcount:
        return
    if (visitor_id := find(connection, key)) is not None:
        new = {"visitor_id": visitor_id, "day": last.day, "is_steered": last.is_steered}
        connection.execute(insert(shown_picks), new | values)
        theirs = delete(shown_picks).filter_by(visitor_id=visitor_id)
        connection.execute(theirs.where(shown_picks.c.day < forget_before))


def feed_entries(connection: Connection, key: str) -> list[FeedEntry]:
    """The newest first."""
    query = select(weekly_fives).filter_by(visitor_id=id_of(key))
    return [
        FeedEntry(
            row.week,
            row.made_at,
            dict(zip(row.movie_ids, map(FeedPick._make, row.picks), strict=True)),
        )
        for row in connection.execute(query.order_by(weekly_fives.c.week.desc()))
    ]


def add_feed_entry(connection: Connection, key: str, entry: FeedEntry, *, most: int) -> None:
    """Unless its week has one. The oldest go, so that there are no more than `most`."""
    visitor_id, weeks = find(connection, key), [each.week for each in feed_entries(connection, key)]
    if visitor_id is None or entry.week in weeks:
        return
    theirs = delete(weekly_fives).filter_by(visitor_id=visitor_id)
    connection.execute(theirs.where(weekly_fives.c.week.in_(weeks[most - 1 :])))
    connection.execute(
        insert(weekly_fives).values(
            visitor_id=visitor_id,
            week=entry.week,
            made_at=entry.made_at,
            movie_ids=list(entry.picks),
            picks=list(entry.picks.values()),
        )
    )


def erase(connection: Connection, key: str) -> None:
    for table in (shown_picks, weekly_fives):
        connection.execute(delete(table).filter_by(visitor_id=id_of(key)))
