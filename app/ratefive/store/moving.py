"""Copies tables from one database to another, of either kind, and moves a site that way."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from sqlalchemy import Connection, Table, func, insert, select

from ratefive.domain.errors import BadInputError, StorageError
from ratefive.store import postgresql, postgresql_ratings, sqlite
from ratefive.store.database import BATCH_SIZE, Database
from ratefive.store.files import replace_text, sync
from ratefive.store.schema import migrate_within
from ratefive.store.tables import metadata, ratings

RATINGS_PER_COPY = 100_000  # about 10 MB as the driver's tuples

OnProgress = Callable[[float], None]


def copy_database(source: Database, target: Database, on_progress: OnProgress) -> int:
    """Copy all or nothing into an empty database, and count the rows. The source is migrated."""
    with source.reading() as old, _filling(target) as new:
        return _copy_tables(old, new, metadata.sorted_tables, on_progress)


def move(source: Database, target: Database, on_progress: OnProgress) -> int:
    """Move a site, all or nothing, and count its rows. Only the job that holds the lock may.

    Visitors go on rating while the data set's ratings, which only a job changes, are copied. Then
    they wait, and after that the source takes no more writes, so that none is left behind there.
    """
    if not isinstance(source.backend, sqlite.Sqlite):
        raise BadInputError("This site isn't on SQLite; unset RATEFIVE_DATABASE_URL to move one.")
    if not isinstance(target.backend, postgresql.Postgresql):
        raise BadInputError("Give the new database as postgresql://USER:PASSWORD@HOST/NAME.")
    mark = source.backend.moved_mark
    with _filling(target) as new:
        with source.reading() as old:
            moved = _copy_tables(old, new, [ratings], lambda share: on_progress(0.8 * share))
        with source.writing() as old:
            rest = [table for table in metadata.sorted_tables if table is not ratings]
            moved += _copy_tables(old, new, rest, lambda share: on_progress(0.8 + 0.2 * share))
            try:
                replace_text(mark, "This site has moved to PostgreSQL.\n")
                sync(mark.parent)
                new.commit()
            except (StorageError, OSError):
                mark.unlink(missing_ok=True)
                raise
    return moved


@contextmanager
def _filling(target: Database) -> Iterator[Connection]:
    """The tables are made in the same transaction, or a killed copy would pass for a new site."""
    with target.changing_schema() as connection:
        migrate_within(connection)
        if any(connection.execute(select(t).limit(1)).first() for t in metadata.sorted_tables):
            raise BadInputError("That database holds a site already; use a new, empty one.")
        yield connection


def _copy_tables(
    source: Connection, target: Connection, tables: Sequence[Table], on_progress: OnProgress
) -> int:
    counts = {table: _count(source, table) for table in tables}
    total, copied = sum(counts.values()), 0

    def advance(rows: int) -> None:
        nonlocal copied
        copied += rows
        on_progress(copied / total)

    for table, count in counts.items():
        copy_rows = _copy_ratings if table is ratings and postgresql.serves(target) else _copy_rows
        copy_rows(source, target, table, advance)
        continue_ids(source, target, table)
        if (arrived := _count(target, table)) != count:
            raise StorageError(f"The table {table.name} has {count:,} rows, its copy {arrived:,}.")
    return total


def _count(connection: Connection, table: Table) -> int:
    return int(connection.execute(select(func.count()).select_from(table)).scalar_one())


def _copy_rows(
    source: Connection, target: Connection, table: Table, advance: Callable[[int], None]
) -> None:
    query = select(table).order_by(*table.primary_key).execution_options(yield_per=BATCH_SIZE)
    with source.execute(query) as result:
        for rows in result.partitions():
            target.execute(insert(table), [row._asdict() for row in rows])
            advance(len(rows))


def _copy_ratings(
    source: Connection, target: Connection, table: Table, advance: Callable[[int], None]
) -> None:
    row_type = np.dtype([(column.name, column.type.python_type) for column in table.columns])
    query = select(table).execution_options(yield_per=RATINGS_PER_COPY)
    with source.execute(query) as result:
        for rows in result.partitions():
            array = np.fromiter(map(tuple, rows), row_type)
            postgresql_ratings.write(target, *(array[column.name] for column in table.columns))
            advance(len(rows))


def continue_ids(source: Connection, target: Connection, table: Table) -> None:
    """An id is never given twice: stale buttons and snapshots still name deleted rows."""
    if table.autoincrement_column is not None:
        old, new = (postgresql if postgresql.serves(each) else sqlite for each in (source, target))
        highest = source.scalar(select(func.max(table.autoincrement_column))) or 0
        if last := max(highest, old.last_id(source, table)):
            new.set_last_id(target, table, last)
