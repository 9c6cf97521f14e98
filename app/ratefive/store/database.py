"""Connections, and the two kinds of transaction."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TypeVar

from sqlalchemy import URL, Connection, ExceptionContext, create_engine, event
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError

from ratefive.errors import BadInputError, StorageError
from ratefive.store.files import locked

__all__ = ["Connection", "Database", "in_batches"]

T = TypeVar("T")

BUSY_TIMEOUT_MS = 30_000
# Outlasts any page's reading. Waiting for a job's would hold up every writer.
SCRUB_TIMEOUT_MS = 2_000
# Far below every database's limit on values in one statement, and a few milliseconds to write.
BATCH_SIZE = 2_000


class Database:
    def __init__(self, home: Path, url: str | None) -> None:
        self._write_lock = home / "write.lock"
        try:
            self.engine = create_engine(
                url or URL.create("sqlite", database=str(home / "ratefive.db")),
                hide_parameters=True,  # errors are logged, and parameters are people's data
            )
        except (ArgumentError, ImportError) as error:
            raise BadInputError(f"RATEFIVE_DATABASE_URL can't be used: {error}.") from error
        if self.engine.name != "sqlite" or self.engine.url.database in (None, "", ":memory:"):
            raise BadInputError("RATEFIVE_DATABASE_URL must name a SQLite file: sqlite:///PATH.")
        event.listen(self.engine, "connect", _configure_sqlite)
        event.listen(self.engine, "handle_error", _explain_failure)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view, which neither waits for writers nor holds them up."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that is on disk when the block ends. Keep it short: writers take turns."""
        with self._turn_to_write(), self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def changing_schema(self) -> Iterator[Connection]:
        with self._turn_to_write(), self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            # Alembic alters a table by copying and dropping it, and the drop would cascade.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            try:
                yield connection
                connection.commit()
            finally:
                connection.invalidate()  # nobody else may get it with foreign keys off

    def scrub(self) -> None:
        """Empty the write-ahead log, in which deleted rows would linger."""
        with self._turn_to_write(), self.engine.connect() as connection:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {SCRUB_TIMEOUT_MS}")
            try:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").close()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_MS}")

    def close(self) -> None:
        self.engine.dispose()

    def _turn_to_write(self) -> AbstractContextManager[None]:
        # SQLite's own waiting is polling, in which a bulk load starves visitors. A file lock
        # wakes the next writer at once.
        return locked(self._write_lock)


def _explain_failure(context: ExceptionContext) -> None:
    """A full disk or a damaged file is for the admin to mend; a broken constraint is our fault."""
    if type(context.sqlalchemy_exception) in (OperationalError, DatabaseError):
        cause = str(context.original_exception).splitlines()[0]
        raise StorageError(
            f"The database can't be used ({cause}); check its disk and RATEFIVE_DATABASE_URL."
        )


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # we say BEGIN ourselves
    connection.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_MS}")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")  # what a visitor erases is overwritten


def in_batches(values: Sequence[T], size: int = BATCH_SIZE) -> Iterator[Sequence[T]]:
    for start in range(0, len(values), size):
        yield values[start : start + size]
