"""Handing all that a guest has to a member.

The tables are found by their foreign keys, so a new one is covered as soon as it is declared.
"""

from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import (
    Column,
    Connection,
    PrimaryKeyConstraint,
    UniqueConstraint,
    delete,
    exists,
    insert,
    select,
    update,
)

from ratefive.entries import Entry, Kind
from ratefive.store.database import in_batches
from ratefive.store.tables import entries, metadata, visitors
from ratefive.store.visitors import current_entries, delete_visitor, find


def merge(connection: Connection, guest: str, member: str) -> None:
    """Both are visitors' keys. The guest is gone afterwards."""
    guest_id, member_id = find(connection, guest), find(connection, member)
    if guest_id is None or member_id is None:
        return
    buried = list(_winners_that_would_be_buried(connection, guest, member))
    for owner in owner_columns():
        _drop_clashes(connection, owner, guest_id, member_id)
        connection.execute(update(owner.table).where(owner == guest_id).values({owner: member_id}))
    _lift(connection, buried)
    delete_visitor(connection, guest_id)


def owner_columns() -> list[Column[int]]:
    """Every column that says which visitor a row belongs to."""
    return [
        key.parent
        for table in metadata.sorted_tables
        for key in table.foreign_keys
        if key.references(visitors)
    ]


def _drop_clashes(
    connection: Connection, owner: Column[int], guest_id: int, member_id: int
) -> None:
    """Where a visitor can have only one row, such as a seat at a night, the member's stays."""
    table, theirs = owner.table, owner.table.alias()
    for rule in table.constraints:
        if isinstance(rule, PrimaryKeyConstraint | UniqueConstraint) and owner.name in rule.columns:
            alike = (theirs.c[each.name] == each for each in rule.columns if each is not owner)
            clash = exists().where(theirs.c[owner.name] == member_id, *alike)
            connection.execute(delete(table).where(owner == guest_id, clash))


def _winners_that_would_be_buried(connection: Connection, guest: str, member: str) -> Iterator[int]:
    """A film's entry with the highest id counts, but an import can store an old answer late."""
    ours, theirs = current_entries(connection, guest), current_entries(connection, member)
    for film_id in ours.keys() & theirs.keys():
        loser, winner = sorted((ours[film_id], theirs[film_id]), key=_claim)
        if winner.id < loser.id:
            yield winner.id


def _claim(entry: Entry) -> tuple[bool, bool, datetime, int]:
    """As on the pages, only stars replace stars, and "haven't seen it" replaces nothing."""
    return entry.kind is Kind.RATED, entry.kind is not Kind.UNSEEN, entry.given_at, entry.id


def _lift(connection: Connection, entry_ids: list[int]) -> None:
    """Store the entries again, under new ids."""
    contents = [column for column in entries.c if column is not entries.c.id]
    for batch in in_batches(entry_ids):
        chosen = entries.c.id.in_(batch)
        connection.execute(insert(entries).from_select(contents, select(*contents).where(chosen)))
        connection.execute(delete(entries).where(chosen))
