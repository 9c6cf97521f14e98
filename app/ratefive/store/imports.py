"""Imports, their rows, and the entries that those rows gave."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, fields
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    bindparam,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)

from ratefive.domain.entries import Kind
from ratefive.domain.imports import WAITING, Finding, Import, ImportedRow, Outcome
from ratefive.domain.personal import PersonalFile, PersonalRow, UnreadableRow
from ratefive.store.database import in_batches
from ratefive.store.entries import ROW_ARRIVAL, recount
from ratefive.store.tables import LARGEST_ID, connections, entries, imported_rows, imports, visitors
from ratefive.store.visitors import find_or_create, id_of

UNREADABLE_KEPT = 30  # enough to see what is wrong with a file

_SAID = [each.name for each in fields(PersonalRow)]
_ROWS = (
    select(imported_rows, imports.c.visitor_id, ROW_ARRIVAL)
    .join_from(imported_rows, imports)
    .order_by(imported_rows.c.id)
)
_CHANGE_ROW = update(imported_rows).where(imported_rows.c.id == bindparam("row_id"))


def add(
    connection: Connection,
    key: str,
    file: PersonalFile,
    findings: Sequence[Finding],
    *,
    file_name: str,
    fingerprint: str,
    item_noun: str,
) -> list[ImportedRow]:
    """Store a file with a finding for each row. That gives no entries yet."""
    visitor_id, now, import_id = begin(
        connection, key, file_name, fingerprint, item_noun, file.unreadable
    )
    found = list(zip(file.rows, findings, strict=True))
    for batch in in_batches(found):
        values = [vars(row) | _columns(finding) for row, finding in batch]
        connection.execute(insert(imported_rows).values(import_id=import_id), values)
    ids = select(imported_rows.c.id).filter_by(import_id=import_id).order_by(imported_rows.c.id)
    return [
        ImportedRow(row_id, import_id, visitor_id, now, row, finding)
        for row_id, (row, finding) in zip(connection.scalars(ids), found, strict=True)
    ]


def begin(
    connection: Connection,
    key: str,
    file_name: str,
    fingerprint: str,
    item_noun: str,
    unreadable: Sequence[UnreadableRow] = (),
) -> tuple[int, datetime, int]:
    """An import with no rows yet. Returns its visitor's id, its time and its own id."""
    visitor_id, now = find_or_create(connection, key), datetime.now(UTC)
    added = insert(imports).values(
        visitor_id=visitor_id,
        file_name=file_name,
        fingerprint=fingerprint,
        imported_at=now,
        item_noun=item_noun,
        unreadable=[asdict(each) for each in unreadable[:UNREADABLE_KEPT]],
        unreadable_count=len(unreadable),
    )
    return visitor_id, now, connection.execute(added.returning(imports.c.id)).scalar_one()


def append(
    connection: Connection, import_id: int, new: Sequence[tuple[PersonalRow, Finding, str | None]]
) -> list[ImportedRow]:
    """Rows that arrive now, each with its finding and its item's id. That gives no entries yet."""
    last_id = connection.scalar(select(func.max(imported_rows.c.id))) or 0
    values = [vars(said) | _columns(finding) | {"item_id": item} for said, finding, item in new]
    added = insert(imported_rows).values(import_id=import_id, arrived_at=datetime.now(UTC))
    connection.execute(added, values)
    return _rows(connection, imported_rows.c.id > last_id)


def restate(connection: Connection, rows: Sequence[ImportedRow]) -> None:
    """Replace what these rows say, and when it arrived."""
    values = [
        vars(row.said) | {"row_id": row.id, "arrived_at": row.imported_at, "item_id": row.item_id}
        for row in rows
    ]
    if values:
        connection.execute(_CHANGE_ROW, values)


def remove_rows(connection: Connection, rows: Sequence[ImportedRow]) -> None:
    """One visitor's. Their entries go with them."""
    if rows:
        connection.execute(
            delete(imported_rows).where(imported_rows.c.id.in_([r.id for r in rows]))
        )
        film_ids = {row.finding.film_id for row in rows if row.finding.film_id}
        recount(connection, rows[0].visitor_id, film_ids)


def with_fingerprint(connection: Connection, key: str, fingerprint: str) -> int | None:
    query = select(func.max(imports.c.id)).filter_by(fingerprint=fingerprint)
    found: int | None = connection.scalar(query.where(_owned_by(key)))
    return found


def owner(connection: Connection, import_id: int) -> str | None:
    """The key of its visitor."""
    query = select(visitors.c.key).join(imports).where(imports.c.id == import_id)
    found: str | None = connection.scalar(query)
    return found


def latest_if_same(connection: Connection, key: str, fingerprint: str) -> int | None:
    """The id of the visitor's latest import, if it has this fingerprint."""
    latest = select(func.max(imports.c.id)).where(_owned_by(key)).scalar_subquery()
    query = select(imports.c.id).filter_by(id=latest.correlate(None), fingerprint=fingerprint)
    found: int | None = connection.scalar(query)
    return found


def of_visitor(connection: Connection, key: str) -> dict[int, Import]:
    """By id, the latest first."""
    counts: defaultdict[int, dict[Outcome, int]] = defaultdict(dict)
    group = (imported_rows.c.import_id, imported_rows.c.outcome)
    counting = select(*group, func.count()).join(imports).where(_owned_by(key)).group_by(*group)
    for import_id, outcome, count in connection.execute(counting):
        counts[import_id][Outcome(outcome)] = count
    is_linked = exists().where(connections.c.import_id == imports.c.id).label("is_linked")
    query = select(imports, is_linked).where(_owned_by(key)).order_by(imports.c.id.desc())
    return {
        each.id: Import(
            each.id,
            each.file_name,
            each.imported_at,
            counts[each.id],
            [UnreadableRow(**row) for row in each.unreadable],
            each.unreadable_count,
            each.is_linked,
        )
        for each in connection.execute(query)
    }


def remove(connection: Connection, import_id: int) -> None:
    """Its rows and their entries go with it."""
    visitor_id = connection.execute(
        select(imports.c.visitor_id).filter_by(id=import_id)
    ).scalar_one()
    given = select(entries.c.movie_id).join(imported_rows).filter_by(import_id=import_id)
    film_ids = set(connection.scalars(given))
    connection.execute(delete(imports).filter_by(id=import_id))
    recount(connection, visitor_id, film_ids)


def row(connection: Connection, key: str, row_id: int) -> ImportedRow | None:
    if not 0 < row_id <= LARGEST_ID:
        return None
    return next(iter(_rows(connection, _owned_by(key), imported_rows.c.id == row_id)), None)


def rows_with(connection: Connection, key: str, outcomes: Collection[Outcome]) -> list[ImportedRow]:
    return _rows(connection, _owned_by(key), imported_rows.c.outcome.in_(outcomes))


def rows_of(connection: Connection, import_id: int) -> list[ImportedRow]:
    return _rows(connection, imports.c.id == import_id)


def rows_among(connection: Connection, row_ids: Sequence[int]) -> list[ImportedRow]:
    return _rows(connection, imported_rows.c.id.in_(row_ids))


def uploaded_rows(
    connection: Connection, key: str, source: str, since: datetime
) -> list[ImportedRow]:
    """Those from this source's files that are dated `since` or later."""
    said = imported_rows.c
    is_wanted = said.arrived_at.is_(None), said.source == source, said.date >= since
    return _rows(connection, _owned_by(key), *is_wanted)


def settled_rows(connection: Connection, key: str) -> list[ImportedRow]:
    return _rows(connection, _owned_by(key), imported_rows.c.settled)


def page_of_rows(
    connection: Connection, import_id: int, outcomes: Collection[Outcome], start: int, count: int
) -> list[ImportedRow]:
    query = _ROWS.where(imports.c.id == import_id, imported_rows.c.outcome.in_(outcomes))
    return list(map(_row, connection.execute(query.offset(start).limit(count))))


def waiting_ids(connection: Connection, item_noun: str) -> Sequence[int]:
    """Everyone's rows that a catalogue may yet match, the earliest first."""
    query = _ROWS.with_only_columns(imported_rows.c.id)
    return connection.scalars(query.where(_is_waiting(), imports.c.item_noun == item_noun)).all()


def waiting_among(connection: Connection, row_ids: Sequence[int]) -> list[ImportedRow]:
    return _rows(connection, _is_waiting(), imported_rows.c.id.in_(row_ids))


def put_findings(connection: Connection, rows: Sequence[ImportedRow]) -> None:
    for batch in in_batches(rows):
        values = [{"row_id": each.id, **_columns(each.finding)} for each in batch]
        connection.execute(_CHANGE_ROW, values)


def give_entries(connection: Connection, rows: Sequence[ImportedRow]) -> None:
    for batch in in_batches(rows):
        given = [
            {
                "visitor_id": each.visitor_id,
                "movie_id": each.finding.film_id,
                "kind": each.said.kind,
                "stars": each.said.stars,
                "given_at": each.said.date or each.imported_at,
                "source": each.said.source,
                "imported_row_id": each.id,
                "counts": True,
            }
            for each in batch
        ]
        connection.execute(insert(entries), given)


def take_back_entries(connection: Connection, row_ids: Sequence[int]) -> None:
    for batch in in_batches(row_ids):
        connection.execute(delete(entries).where(entries.c.imported_row_id.in_(batch)))


def _owned_by(key: str) -> ColumnElement[bool]:
    return imports.c.visitor_id == id_of(key)


def _is_waiting() -> ColumnElement[bool]:
    return imported_rows.c.outcome.in_(WAITING)


def _rows(connection: Connection, *conditions: ColumnElement[bool]) -> list[ImportedRow]:
    return list(map(_row, connection.execute(_ROWS.where(*conditions))))


def _row(row: Row[*tuple[Any, ...]]) -> ImportedRow:
    said: dict[str, Any] = {name: getattr(row, name) for name in _SAID}
    said |= {"kind": Kind(row.kind), "ruled_out": tuple(row.ruled_out)}
    finding = Finding(Outcome(row.outcome), row.movie_id, tuple(row.candidates), row.settled)
    place = row.id, row.import_id, row.visitor_id
    return ImportedRow(*place, row.imported_at, PersonalRow(**said), finding, row.item_id)


def _columns(finding: Finding) -> dict[str, object]:
    return {
        "outcome": finding.outcome,
        "movie_id": finding.film_id,
        "candidates": finding.candidates,
        "settled": finding.settled,
    }
