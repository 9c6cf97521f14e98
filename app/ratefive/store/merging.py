"""Handing all that a guest has to a member.

The tables are found by their foreign keys, so a new one is covered as soon as it is declared.
"""

from sqlalchemy import (
    Column,
    Connection,
    PrimaryKeyConstraint,
    UniqueConstraint,
    delete,
    exists,
    update,
)

from ratefive.store.tables import metadata, visitors


def hand_over(connection: Connection, guest_id: int, member_id: int) -> None:
    for owner in owner_columns():
        _drop_clashes(connection, owner, guest_id, member_id)
        connection.execute(update(owner.table).where(owner == guest_id).values({owner: member_id}))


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
